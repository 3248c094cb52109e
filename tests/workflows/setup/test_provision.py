import os
import shutil
import signal
import subprocess
import sys
import venv

import pytest

from edgectx.util.errors import BoardError
from edgectx.workflows.setup.provision import cmake_arguments
from tests.support.cli import edgectx, finish, run, start
from tests.support.system import program, wait_until


@pytest.fixture
def bare_python(tmp_path):
    """A Python with no packages and no pip. It finds the package index as this machine's own pip does."""
    names = [
        name for name in os.environ if name.startswith(("PIP_", "SSL_")) or name.lower().endswith("_proxy")
    ]
    settings = "".join(f"export {name}='{os.environ[name]}'\n" for name in names)
    venv.create(tmp_path / "bare", symlinks=True)
    (script := tmp_path / "python").write_text(f'#!/bin/sh\n{settings}exec {tmp_path}/bare/bin/python "$@"\n')
    script.chmod(0o755)
    return script


@pytest.mark.slow
@pytest.mark.exhaustive
@pytest.mark.timeout(3600)
def test_the_engine_is_built_on_the_board_once_and_kept_for_a_reflash(start_server, bare_python, tiny):
    server = start_server()
    board = (*server.flags(), "--python", bare_python)
    cut_off = start("provision", *board)
    wait_until(lambda: "compiling" in (cut_off.stderr.readline() or "compiling"), 1200)
    builder = next(server.home.glob(".edgectx/jobs/*/pid")).read_text()
    cut_off.send_signal(signal.SIGKILL)
    cut_off.communicate()

    resumed = start("provision", *board, "--json")
    wait_until(lambda: "Building" in (resumed.stderr.readline() or "Building"))
    assert next(server.home.glob(".edgectx/jobs/*/pid")).read_text() == builder
    assert finish(resumed, 0).json["built_on_board"]
    assert run(tiny, "256", *board).verdict["max_context"] == 256

    shutil.rmtree(server.home / ".edgectx")
    assert not edgectx("provision", *board, "--json").json["built_on_board"]
    assert run(tiny, "256", *board).verdict["max_context"] == 256


@pytest.mark.slow
def test_a_board_that_is_not_ready_is_told_so_before_the_model_is_sent(start_server, bare_python, tiny):
    server = start_server()
    assert "edgectx provision" in run(tiny, "256", *server.flags(), "--python", bare_python, code=3).stderr
    assert not (server.home / ".edgectx/models").exists()


@pytest.mark.slow
def test_a_virtual_environment_that_is_not_its_own_is_left_alone(tmp_path):
    (tmp_path / "venv").mkdir()
    assert "edgectx did not make it" in edgectx("provision", "--workdir", tmp_path, code=3).stderr
    assert "there is no llama_cpp_python" in edgectx("provision", "--wheels", tmp_path, code=2).stderr


ORIN_S_DRIVER = """
int cuInit(unsigned flags) { return REFUSES; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int number) { *device = number; return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) { *value = which == 75 ? 8 : 7; return 0; }
"""


@pytest.mark.parametrize("refuses", [0, 100])
def test_cuda_is_built_for_the_gpu_s_number_which_an_old_cmake_knows(tmp_path, refuses):
    compiler = [program("cc", "gcc"), "-shared", f"-DREFUSES={refuses}", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run([*compiler, "-x", "c", "-"], input=ORIN_S_DRIVER, text=True, check=True)
    asking = "from edgectx.agent.provision import cuda_architectures; print(*cuda_architectures())"
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    found = subprocess.check_output([sys.executable, "-c", asking], env=environment, text=True).split()
    platform = {"cuda": True, "cuda_architectures": found}
    if refuses:
        with pytest.raises(BoardError, match="shows this user no GPU"):
            cmake_arguments(platform, "orin")
    else:
        assert cmake_arguments(platform, "orin") == "-DGGML_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=87"
