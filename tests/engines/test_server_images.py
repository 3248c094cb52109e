"""Images on a server. The stand-in reads a card by looking its bytes up."""

import contextlib
from itertools import islice

import pytest

from edgectx import GateOptions, Options, measure
from edgectx.prompting.images import draw_card
from edgectx.prompting.names import invent
from edgectx.prompting.wording import load_wording
from edgectx.util.errors import InputError
from tests.support.cli import edgectx
from tests.support.standin import StandIn, images_in
from tests.support.tiny_vision import write_tiny_vlm

NAMES = [f"{each.key} {each.value}" for each in islice(invent(load_wording("en").needle, 2), 3)]
IMAGE_TOKENS = 66


@pytest.fixture
def serve(tmp_path, write_profile):
    model, projector = write_tiny_vlm(tmp_path, "gemma3")

    def run(flags=(), *, with_projector=True, **faults):
        sees = {draw_card(name, 1024, 256).content: name for name in NAMES}
        if not with_projector:
            projector.unlink()
        sound = {"sees": sees, "image_tokens": IMAGE_TOKENS}
        with contextlib.closing(StandIn(model, **sound | faults)) as server:
            board = write_profile(f'[server]\nurl = "{server.url}"\n')
            asked = {"image": ["640x480"], "lengths": "1k,2k", "checks": "vision", "no_refine": True}
            kind = GateOptions if "require" in flags else Options
            result = measure(kind(model=model, board=board, address=server.url, **asked | dict(flags)))
            return result, server.faults.requests

    return run


def test_a_sound_server_passes_and_its_cards_are_asked_only_at_the_top(serve):
    result, _ = serve()
    assert (result.exit_code, result.verdict.max_context) == (0, 2048)
    assert [row.scores.get("vision") for row in result.lengths] == [None, 1]
    assert result.lengths[1].server["server_tokens"] == pytest.approx(result.lengths[1].prompt_tokens, abs=1)
    assert "vision" not in result.verdict.unchecked


@pytest.mark.planted("a server keeps the encodings of images that it has seen")
def test_no_timing_has_an_image_that_the_server_has_seen(serve):
    _, requests = serve({"checks": "none"})
    sent = [(images_in(each), each["messages"][0]["content"][0]) for each in requests if images_in(each)]
    by_mark = {mark["text"]: images[0] for images, mark in sent}
    assert len(set(by_mark.values())) == len(by_mark) >= 2


@pytest.mark.planted("a server drops images")
def test_a_server_that_drops_images_fails(serve):
    result, _ = serve(image_tokens=0, sees={})
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated", "vision"])
    assert "the server drops the images" in result.lengths[0].reasons["truncated"]


@pytest.mark.planted("a server drops images, and gives no count")
def test_a_server_that_drops_images_and_counts_nothing_fails_vision(serve):
    result, _ = serve(usage="none", sees={})
    assert (result.exit_code, result.verdict.limited_by) == (1, ["vision"])


@pytest.mark.planted("a server sees only the last of a product's two frames")
def test_an_engine_that_takes_one_image_fails_only_a_product_with_more(serve):
    assert serve(most_images=1)[0].exit_code == 0
    result, _ = serve({"image": ["640x480", "640x480"]}, most_images=1)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["vision"])
    assert "though it is at a short length" in result.lengths[0].reasons["vision"]


def test_a_server_that_gives_an_image_more_tokens_than_planned_is_an_error(serve):
    result, _ = serve(image_tokens=200)
    assert result.exit_code == 3
    assert "tokens for the images, where 66 were planned" in result.error


def test_without_a_projector_the_server_counts_the_image(serve):
    result, _ = serve(with_projector=False, image_tokens=100)
    assert (result.exit_code, result.lengths[0].get("images")["tokens"]) == (0, 100)


@pytest.mark.planted("a spent budget leaves the cards unasked")
def test_a_budget_never_cuts_the_vision_check_short(serve):
    result, _ = serve(
        {"image": ["640x480"] * 2, "budget": 0.001, "checks": "vision,niah_single_1"}, most_images=1
    )
    assert (result.exit_code, result.verdict.limited_by) == (1, ["vision"])


@pytest.mark.planted("a server sees only the last three of a product's five frames")
def test_the_cards_stand_among_as_many_images_as_the_product_has(serve):
    assert serve({"image": ["640x480"] * 5})[0].lengths[-1].get("images_at_once") == 5
    result, _ = serve({"image": ["640x480"] * 5}, most_images=3)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["vision"])


def test_a_blind_model_costs_one_timing(serve):
    result, _ = serve(sees={})
    assert [row.ttft_s is not None for row in result.lengths] == [True, False]
    assert result.verdict.limited_by == ["vision"]


def test_a_gate_with_frames_passes_against_its_baseline(serve):
    gate = {"require": "2k", "max_ttft": "none", "ttft_tolerance": 1000}
    result, _ = serve(gate | {"baseline": serve(gate)[0].run_id})
    assert (result.exit_code, result.verdict.regressions) == (0, [])


@pytest.mark.planted("the required length can't hold the frames, and a longer one stands in")
def test_a_gate_never_leaves_its_required_length_out(serve):
    gate = {"require": "2k", "max_ttft": "none", "image": ["640x480"] * 16, "lengths": None, "checks": "none"}
    with pytest.raises(InputError, match="leaves too few of 1024"):
        serve(gate | {"require": "1k", "baseline": serve(gate)[0].run_id})


def test_a_prompt_file_passes_on_the_control_and_says_so(serve, tmp_path):
    (prompt := tmp_path / "order.txt").write_text("Describe the scene. " * 20)
    flags = {"prompt": [prompt], "lengths": None}
    result, _ = serve(flags)
    assert (result.exit_code, "vision" in result.verdict.unchecked) == (0, True)
    assert serve(flags, sees={})[0].verdict.limited_by == ["vision"]


@pytest.mark.slow
def test_cards_that_were_read_at_a_longer_length_still_count_under_a_tighter_limit(serve):
    result, _ = serve({"lengths": "1k,2k,4k"}, seconds_a_character=2e-4)
    limit = (result.lengths[1].ttft_s + result.lengths[2].ttft_s) / 2
    assert (
        edgectx("rescore", result.run_id, "--max-ttft", f"{limit}s", "--json").verdict["max_context"] == 2048
    )
