"""Files that an earlier version took. Add new ones beside them, and never edit these."""

import tomllib
from pathlib import Path

from edgectx.board.profile import load_profile
from edgectx.workflows.bench.jobs import make_order
from edgectx.workflows.bench.suite import load_suite

HERE = Path(__file__).parent


def test_a_profile_of_the_first_version_means_what_it_did():
    expected = tomllib.loads((HERE / "profile-1.toml").read_text())
    expected["identity"] = str(HERE / "keys/lab")
    expected["server"]["binary"] = str(HERE / "build/llama-server")
    expected["runtime"] |= {"cpus": (4, 5, 6, 7), "flash_attn": True}
    expected["limits"] = {"ttft": 120, "memory": 3 * 2**30, "kv": 512 * 10**6, "free": 2**28, "decode": 5}
    assert load_profile(str(HERE / "profile-1.toml"), {})[1].model_dump(exclude_unset=True) == expected


def test_a_suite_of_the_first_version_makes_the_jobs_that_it_did():
    suite = load_suite(HERE / "suite-1.toml")
    assert (suite.name, suite.deadline, suite.baseline) == ("nightly", "07:00", "last-pass")
    orders = {job.name: job.excluded or make_order(job, "b") for job in suite.jobs}
    assert orders.pop("pi/small/q8") == "too slow"
    assert {
        name: (type(o.options).__name__, o.required, o.options.max_memory, o.options.cache_type_k)
        for name, o in orders.items()
    } == {
        "pi/small/f16": ("GateOptions", 2048, "3GiB", None),
        "orin/small/f16": ("Options", 4096, None, None),
        "orin/small/q8": ("Options", 4096, None, "q8_0"),
    }
    assert {order.options.model for order in orders.values()} == {str(HERE / "models/small.gguf")}
