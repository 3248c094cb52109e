"""SmolVLM-256M-Instruct, fetched and converted by edgectx."""

import sys

import pytest

from edgectx import Options, Progress, measure
from edgectx.model.source import find_projector, locate_model
from tests.support.tiny_vision import zeroed_projector

SPEC = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"
# One tile and the overview, where the model's own choice is twelve tiles.
SMALL = {"image": ["640x480"], "image_max_tokens": 64, "lengths": "1k", "no_refine": True}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def smolvlm(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGECTX_HOME", str(tmp_path_factory.mktemp("smolvlm")))
        return locate_model(SPEC, None, Progress()), find_projector(SPEC, Progress()).path


@pytest.mark.planted("a projector of zeros")
def test_the_sound_model_passes_every_check_and_a_projector_of_zeros_fails_vision(
    smolvlm, start_server, tmp_path
):
    (model, projector), server = smolvlm, start_server()
    login = {"board": server.address, "identity": server.key, "host_key": "any", "python": sys.executable}
    sound = measure(Options(model=model, **SMALL, **login))
    assert (sound.exit_code, sound.verdict.unchecked) == (0, {})
    assert sound.lengths[0].scores["vision"] == 1
    zeroed_projector(projector, zeros := tmp_path / "zeros.gguf")
    blind = measure(Options(model=model, mmproj=zeros, checks="vision", **SMALL))
    assert (blind.exit_code, blind.verdict.limited_by) == (1, ["vision"])
