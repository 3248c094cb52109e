"""Conversations, soaks and slots on conda-forge's llama-server and Ollama, over each kind of link."""

import json
import shutil

import pytest

from edgectx.store.records import find_record
from tests.support.busybox import APPLETS
from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.faults import faulty_python
from tests.support.system import wait_until

pytestmark = pytest.mark.slow
CHAT = ("--checks", "chat", "--min-chat-recall", "0", "--no-refine")
# Tests run side by side, so their speed says nothing.
SOAK = ("--max-slowdown", "1", "--no-refine", "--soak")


def samples(kind):
    return [sample for sample in find_record("latest").samples if sample.kind == kind]


@pytest.mark.exhaustive
def test_the_real_model_recalls_its_facts_on_llama_server_which_refuses_past_its_window(smol, profile):
    row = run(smol, "768", *profile(), "--checks", "chat", "--no-refine").rows[768]
    chat = row["chat"]
    assert (chat["reread_tokens"], chat["overflow"]["outcome"], row["chat_recall"] > 0.6) == (
        0,
        "refuses",
        True,
    )
    assert "exceeds the available context size" in chat["overflow"]["detail"]
    assert 0 < chat["cold"]["drift"] < chat["cold"]["line"]
    assert all(each.data["counted"] == each.data["prompt_tokens"] for each in samples("turn"))


def test_the_real_model_recalls_its_facts_on_the_agent(smol):
    row = run(smol, "768", "--checks", "chat", "--no-refine", "--threads", "1").rows[768]
    assert (row["chat"]["reread_tokens"], row["chat_recall"] > 0.6) == (0, True)
    assert 0 < row["chat"]["cold"]["drift"] < row["chat"]["cold"]["line"]


@pytest.mark.planted("edgectx turns on a prompt cache that the firmware's server has off")
def test_llama_server_s_own_cache_setting_is_measured(tiny, profile):
    chat = run(tiny, "1k", *profile("-c {context} --no-cache-prompt"), *CHAT).rows[1024]["chat"]
    assert {turn["reused_tokens"] for turn in chat["each"]} == {0}
    assert "keeps no cache between requests" in chat["reread_because"]
    assert chat["overflow"]["outcome"] == "refuses"


def test_ollama_drops_old_turns_past_its_window(tiny, ollama):
    outcome = edgectx("run", "--model", tiny, "--lengths", "1k", *ollama(checks="chat"), *CHAT[2:])
    assert outcome.rows[1024]["chat"]["overflow"]["outcome"] == "drops_turns"


@pytest.mark.planted("the agent's cache is corrupt from turn three")
def test_a_cache_that_goes_bad_in_the_real_model_fails(smol, tmp_path):
    fault = """
        kept.extend([None] * (outputs == 1 and size > 1))
        if len(kept) == 3 and outputs == 1 and size > 1 and at > 200:
            llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(context), 0, 0, 300)
    """
    flags = ("--threads", "1", "--python", faulty_python(tmp_path, fault))
    assert "the cache goes bad" in run(smol, "768", *CHAT, *flags, code=1).rows[768]["reasons"]["chat"]


@pytest.mark.planted("llama-server's prompt cache will outgrow the memory limit")
def test_llama_server_s_prompt_cache_is_judged_as_full_and_is_no_leak(tiny, profile):
    flags = ("--max-memory", "1GiB", *SOAK, "3s")
    shipped = run(tiny, "1k", *profile(), *flags, code=1)
    assert shipped.verdict["limited_by"] == ["memory"]
    assert "will grow to 8192.0 MiB" in shipped.rows[1024]["reasons"]["memory"]
    assert (
        run(tiny, "1k", *profile("-c {context} --cache-ram 256"), *flags).rows[1024]["soak"]["requests"] > 15
    )


@pytest.mark.planted("several users share the context that one was measured with")
def test_slots_pass_only_where_each_user_gets_the_length(tiny, profile, over_ssh):
    board, flags = over_ssh(), ("--slots", "3", "--no-refine")
    shared = run(tiny, "1k", *profile(board=board), *flags, code=1)
    assert "{total_context}" in shared.rows[1024]["reasons"]["slots"]
    own = run(tiny, "1k", *profile("-c {total_context} -np {slots}", board=board), *flags).rows[1024]
    assert (own["slots"]["served"], own["slots"]["server_slots"]) == (3, 3)
    assert own["kv_bytes"] == 3 * shared.rows[1024]["kv_bytes"]


def test_over_serial_the_board_holds_the_conversation_the_users_and_the_soak(tiny, profile, start_console):
    console = start_console("minimal", tools=f"{APPLETS} nc".removeprefix("sh "), busybox=True)
    shutil.copy(tiny, console.home)
    board = profile(
        "-c {total_context} -np {slots} -cram 0", f'address = "{console.address}"\nmodel_path = "~"'
    )
    row = run(tiny, "768", *board, *CHAT, "--slots", "2", *SOAK, "0.1s").rows[768]
    assert (row["chat"]["reread_tokens"], row["chat"]["overflow"]["outcome"]) == (0, "refuses")
    assert (row["slots"]["served"], row["soak"]["conversations"]) == (2, 4)


def test_a_soak_goes_on_with_the_same_server_after_a_cut_link(tiny, profile, over_ssh, relay_to):
    board = over_ssh()
    relay = relay_to(over_ssh.server)
    board = profile("-c {context} -cram 0", board.replace(f":{over_ssh.server.port}", f":{relay.port}"))
    process = start(*run_flags(tiny, "768", *board, *SOAK, "6s", "--run-id", "night"))
    wait_until(lambda: edgectx("show", "night", code=None).code != 2 and samples("soak"), timeout_s=120)
    for _ in range(2):
        relay.cut_after_bytes = relay.sent + 20_000
        wait_until(lambda: relay.cut_after_bytes is None)
    assert finish(process, 0).rows[768]["soak"]["seconds"] >= 6
    assert len(samples("soak_before")) == 1


def test_a_killed_host_picks_the_agent_s_conversation_up_where_it_was(tiny, tmp_path, start_server):
    fault = """
        kept.extend([None] * (outputs == 1 and size > 1))
        here = os.path.dirname(__file__)
        while len(kept) == 4 and not os.path.exists(here + "/go"):
            open(here + "/held", "a").close()
            time.sleep(0.02)
    """
    python = faulty_python(tmp_path, fault)
    flags = run_flags(tiny, "1k", *start_server().flags(), *CHAT, "--python", python, "--run-id", "night")
    process = start(*flags)
    wait_until(python.with_name("held").exists, timeout_s=120)
    process.kill()
    process.communicate()
    python.with_name("go").touch()
    chat = edgectx(*flags).rows[1024]["chat"]
    assert (chat["reread_tokens"], chat["turns"]) == (0, len(samples("turn")))


def test_a_case_s_history_is_sent_and_counted_as_llama_server_counts_it(tiny, profile, tmp_path):
    case = {"question": "And the fan?", "keywords": "70", "passages": ["The fan stops at 70 degrees."]}
    (cases := tmp_path / "cases.jsonl").write_text(json.dumps(case | {"history": [["The pump?", "At 90."]]}))
    (tmp_path / "fan.md").write_text("The fan stops at 70 degrees.")
    flags = ("--cases", cases, "--docs", tmp_path / "fan.md", "--judge", "rules", "--no-refine")
    run(tiny, "1k", *profile(), *flags, code=1)
    asked = next(each.data for each in find_record("latest").samples if "grading" in each.data)
    assert "invalid" not in asked
    assert asked["evaluated"] == asked["prompt_tokens"]
    assert "At 90.<|im_end|>" in find_record("latest").texts[asked["prompt_sha256"]]
