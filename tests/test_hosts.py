"""typeshed knows which calls each system lacks."""

import subprocess
import sys
from pathlib import Path

import pytest

ON_LINUX_BOARDS_ONLY = ("edgectx/agent/wakeup.py", "edgectx/agent/daemon.py", "edgectx/agent/provision.py")


@pytest.mark.exhaustive
@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_the_host_calls_nothing_that_its_system_lacks(system, tmp_path):
    mypy = [sys.executable, "-m", "mypy", "--platform", system, "--cache-dir", tmp_path]
    said = subprocess.run(mypy, cwd=Path(__file__).parents[1], capture_output=True, text=True).stdout
    assert "source files" in said
    faults = [line for line in said.splitlines() if ": error:" in line]
    assert [line for line in faults if not line.startswith(ON_LINUX_BOARDS_ONLY)] == []
