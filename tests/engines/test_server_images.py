"""Images on a server. The stand-in reads a card by looking its bytes up."""

import contextlib
from itertools import islice

import pytest

from edgectx import Options, measure
from edgectx.prompting.images import draw_card
from edgectx.prompting.names import invent
from edgectx.prompting.wording import load_wording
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
            result = measure(Options(model=model, board=board, address=server.url, **asked | dict(flags)))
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
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])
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
