"""For a lab's own pytest suite: BOARD=lab/pi5.toml MODEL=model.gguf pytest test_context.py"""

import os

import pytest

import edgectx


@pytest.fixture(scope="module")
def result():
    options = edgectx.GateOptions(
        board=os.environ["BOARD"],
        model=os.environ["MODEL"],
        require=os.environ.get("CONTEXT", "4k"),
        max_ttft="60s",
    )
    result = edgectx.measure(options)
    edgectx.write_report(result.run_id, "gate.html")
    if result.error:
        raise RuntimeError(f"could not measure: {result.error}")
    return result


def test_the_context_works(result):
    assert result.exit_code == 0, [row.reasons for row in result.lengths if row.failed]


def test_memory_leaves_room_for_the_camera(result):
    assert result.lengths[-1].peak_memory_bytes < 2 * 2**30
