import os
import tempfile

import pytest

from edgectx import Progress
from edgectx.board import facts
from edgectx.options import BoardOptions
from edgectx.run.request import make_board_request
from edgectx.workflows.setup.commands import examine_board
from edgectx.workflows.setup.doctor import unused_features
from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.system import free_port


def findings(*flags, code):
    return {each["check"]: each for each in edgectx("doctor", *flags, "--json", code=code).json["findings"]}


def test_a_sound_board_is_ready(start_server, tiny):
    found = findings(*start_server("dropbear").flags(), "--model", tiny, code=0)
    assert found.keys() == {
        "board",
        "work folder",
        "memory",
        "other jobs",
        "engine",
        "inference",
        "CPU features",
        "disk",
    }
    assert found["inference"]["level"] == "ok"
    assert "to send" in found["disk"]["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        ({"fault": "die(signal.SIGILL)"}, "inference", "built for another CPU"),
        (
            {"fault": "if outputs: llama_cpp.llama_get_logits_ith(context, -1)[0] = float('nan')"},
            "inference",
            "not finite",
        ),
        ({"startup": "sys.modules['numpy'] = None"}, "engine", "numpy"),
        pytest.param(
            {"startup": "del llama_cpp.llama_get_memory"},
            "engine",
            "lacks llama_get_memory",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_broken_engine_is_found_by_running_it(tmp_path, fault, check, words):
    found = findings("--python", faulty_python(tmp_path, **fault, shell="ulimit -c 0"), code=3)[check]
    assert found["level"] == "problem"
    assert words in found["detail"]
    assert "edgectx provision" in found["remedy"]


@pytest.mark.slow
def test_a_board_with_another_llama_cpp_python_is_told_so(tmp_path, tiny):
    python = ("--python", faulty_python(tmp_path, startup="llama_cpp.__version__ = '0.3.30'"))
    assert "is tested with 0.3.38" in findings(*python, code=0)["engine"]["remedy"]
    assert "has llama-cpp-python 0.3.30" in " ".join(run(tiny, "256", *python).json["notes"])


def test_a_board_that_is_off_is_a_problem():
    assert "cannot reach" in findings("--board", f"ssh://127.0.0.1:{free_port()}", code=3)["board"]["detail"]


@pytest.mark.slow
@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs /dev/shm")
def test_a_work_folder_in_ram_is_found_and_a_run_refuses_it(start_server, tiny):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        flags = (*start_server().flags(), "--workdir", folder)
        assert "is in RAM" in findings(*flags, code=3)["work folder"]["detail"]
        assert "would count against the board's memory" in run(tiny, "256", *flags, code=3).stderr


@pytest.mark.parametrize(
    ("start", "model_path", "levels"),
    [
        ("true", "", ("warning", "ok")),
        ("true {model}", 'model_path = "/absent"', ("warning", "problem")),
    ],
)
def test_ram_that_was_mounted_before_the_root_is_a_problem_only_if_a_model_would_go_there(
    tiny, tmp_path, monkeypatch, write_profile, start, model_path, levels
):
    (mounts := tmp_path / "mounts").write_text(f"tmpfs {tmp_path} tmpfs rw 0 0\n/dev/sda1 / ext4 rw 0 0\n")
    monkeypatch.setattr(facts, "_ASK", facts._ASK.replace("/proc/mounts", str(mounts)))
    server = f'[server]\nurl = "http://127.0.0.1:{free_port()}"\nstart = "{start}"'
    options = BoardOptions(board=write_profile(f'address = "local"\n{model_path}\n{server}'))
    found = {each.check: each.level for each in examine_board(options, str(tiny), Progress())}
    assert (found["work folder"], found["disk"]) == levels


def test_a_build_that_leaves_dotprod_and_fp16_unused_is_named():
    pi5 = "fp asimd crc32 atomics fphp asimdhp asimdrdm asimddp"
    assert unused_features(pi5, "CPU : NEON = 1 | ARM_FMA = 1 | DOTPROD = 0") == ["DOTPROD", "FP16_VA"]
    assert unused_features(pi5, "CPU : NEON = 1 | FP16_VA = 1 | DOTPROD = 1") == []


@pytest.mark.parametrize(("upper", "in_ram"), [("rw", True), ("rw/unseen", False)])
def test_an_overlay_is_in_ram_if_its_upper_folder_is(tmp_path, monkeypatch, upper, in_ram):
    (tmp_path / "rw").mkdir()
    (mounts := tmp_path / "mounts").write_text(
        f"tmpfs {tmp_path}/rw tmpfs rw 0 0\n"
        f"overlayroot / overlay rw,lowerdir=/ro,upperdir={tmp_path}/{upper},workdir=/w 0 0\n"
    )
    monkeypatch.setattr(facts, "_ASK", facts._ASK.replace("/proc/mounts", str(mounts)))
    board = make_board_request(BoardOptions()).board(Progress())
    board.connect()
    assert board.facts.workdir_is_in_ram == in_ram
