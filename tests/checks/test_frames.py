"""Frames in the timed prompts, on the real engine with generated vision models."""

import json

import pytest

from edgectx import GateOptions, Options, measure
from edgectx.prompting.images import draw_frame
from edgectx.store.records import find_record
from edgectx.util.errors import InputError
from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.tiny_vision import write_tiny_vlm

TOKENS = {"qwen3vl": 302, "gemma3": 66, "idefics3": 238}
_BIG_ENCODER = """
from llama_cpp import mtmd_cpp
real_encode, held = mtmd_cpp.mtmd_encode_chunk, []

def encode(*arguments):
    held.append(b"x" * 300 * 2**20) if not held else None
    return real_encode(*arguments)

mtmd_cpp.mtmd_encode_chunk = encode
"""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {family: write_tiny_vlm(tmp_path_factory.mktemp(family), family)[0] for family in TOKENS}


def options(model, **flags):
    return {"model": model, "image": ["640x480"], "checks": "none", "threads": 1} | flags


def samples(result, kind):
    return [each for each in find_record(result.run_id, exactly=True).samples if each.kind == kind]


@pytest.mark.parametrize("family", TOKENS)
def test_a_shared_pass_agrees_with_cold_ones_and_only_a_timing_encodes(models, family):
    flags = options(models[family], lengths="1k,1280", no_refine=True)
    shared, cold = measure(Options(**flags)), measure(Options(**flags, cold=True))
    assert [row.cold for row in shared.lengths] == [False, True]
    for one, other in zip(shared.lengths, cold.lengths, strict=True):
        assert (one.prompt_sha256, one.kv_bytes) == (other.prompt_sha256, other.kv_bytes)
        assert one.get("images")["tokens"] == TOKENS[family]
        assert 0 < one.get("images")["encode_s"] < one.ttft_s
    answers = [
        {s.target.length: s.data["tokens"][:8] for s in samples(each, "answer")} for each in (shared, cold)
    ]
    assert answers[0] == answers[1]
    assert not any("images" in each.data for each in samples(shared, "answer"))
    assert not shared.verdict.text_only


def test_the_frame_reaches_the_model(models, tmp_path):
    (path := tmp_path / "other.jpg").write_bytes(draw_frame(641, 480).content)
    flags = {
        "lengths": "768",
        "checks": "perplexity",
        "max_control_perplexity": 1e9,
        "max_perplexity_ratio": 1e9,
    }
    one, other = (
        measure(Options(**options(models["gemma3"], image=[each], **flags))) for each in ("640x480", path)
    )
    assert one.lengths[0].perplexity != other.lengths[0].perplexity
    assert one.lengths[0].controls == other.lengths[0].controls


@pytest.mark.slow
def test_the_verdict_and_the_page_say_what_the_frames_take(models, tmp_path):
    flags = ("--image", "1920x1080", "--checks", "none", "--html", page := tmp_path / "page.html")
    flags += ("--require", "4k", "--board", "local", "--max-ttft", "none")
    said = edgectx("gate", "--model", models["qwen3vl"], *flags).stdout
    assert "4096 tokens work on local with one 1920x1080 frame, leaving 1,990 for text" in said
    assert "vision (left out by --checks)" in said
    assert "have room for 1 such frame" in said
    assert "\n     2048" not in said
    assert '<img src="data:image/jpeg;base64,' in page.read_text()
    assert "vision encoder" in page.read_text()


@pytest.mark.slow
def test_the_engine_s_image_limit_is_counted_and_planned(models):
    flags = ("--image", "1920x1080", "--image-max-tokens", 256)
    tokens = run(models["qwen3vl"], "1k", *flags).rows[1024]["images"]["tokens"]
    assert 200 < tokens <= 258
    assert (
        edgectx("plan", "--model", models["qwen3vl"], *flags, "--json").json["images"][0]["tokens"] == tokens
    )


@pytest.mark.slow
@pytest.mark.planted("only the image encoder crosses the memory limit")
def test_the_peak_has_the_image_really_encoded(models, tmp_path):
    python = str(faulty_python(tmp_path, startup=_BIG_ENCODER))
    flags = options(models["gemma3"], lengths="1k", no_refine=True, max_memory="300MiB", python=python)
    projector = next(models["gemma3"].parent.glob("mmproj*"))
    assert measure(Options(**flags | {"image": (), "mmproj": projector})).exit_code == 0
    result = measure(Options(**flags))
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])


@pytest.mark.planted("the model can't read an image")
def test_vision_is_on_with_images_and_fails_a_blind_model(models):
    result = measure(Options(**options(models["qwen3vl"], lengths="1k", checks="vision")))
    assert (result.exit_code, result.verdict.limited_by) == (1, ["vision"])
    assert "even at a short length" in result.lengths[0].reasons["vision"]
    assert (
        sum(each.data.get("images", {}).get("encoded", 0) for each in samples(result, "vision_control")) <= 3
    )
    default = measure(Options(**options(models["qwen3vl"], lengths="1k", checks=None)))
    assert default.settings["tasks"] == ["vision"]


@pytest.mark.slow
@pytest.mark.planted("a gate leaves out its baseline's frames")
def test_a_gate_needs_its_baseline_s_frames(models):
    flags = options(models["gemma3"], board="local", require="1k", max_ttft="none", allow_change="model")
    baseline = measure(GateOptions(**flags))
    with pytest.raises(InputError, match=r"its frames were 640x480, and are now none"):
        measure(GateOptions(**flags | {"image": ()}, baseline=baseline.run_id))


@pytest.mark.parametrize(
    ("family", "flags", "message"),
    [
        ("qwen3vl", {"image": ["1920x1080"], "lengths": "2k,4k"}, "the images take 2042 tokens"),
        ("gemma3", {"ubatch": 32}, "in one batch"),
        ("gemma3", {"image": (), "checks": "vision"}, "needs the product's frames"),
        ("gemma3", {"image_tokens": 100}, "is for a profile's"),
    ],
)
def test_what_can_t_work_is_refused_before_the_board_is_touched(models, family, flags, message):
    with pytest.raises(InputError, match=message):
        measure(Options(**options(models[family], board="ssh://nobody@127.0.0.1:1", **flags)))


def test_a_model_with_no_projector_is_refused(tmp_path):
    model, projector = write_tiny_vlm(tmp_path, "gemma3")
    projector.unlink()
    with pytest.raises(InputError, match="no vision projector was found"):
        measure(Options(**options(model)))


def test_a_prompt_file_follows_the_frames(models, tmp_path):
    (prompt := tmp_path / "order.txt").write_text("Describe the scene.")
    plain, shown = (
        measure(Options(**options(models["idefics3"], prompt=[prompt], image=image))).lengths[0]
        for image in ((), ["640x480", "640x480"])
    )
    assert shown.prompt_tokens - plain.prompt_tokens == 2 * TOKENS["idefics3"]


@pytest.mark.slow
def test_a_case_s_image_is_found_beside_the_cases_and_encoded_once(models, tmp_path):
    (tmp_path / "dial.jpg").write_bytes(draw_frame(640, 480).content)
    case = {
        "question": "What does it show?",
        "image": "dial.jpg",
        "keywords": ["red"],
        "passages": ["A dial."],
    }
    (cases := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    flags = options(
        models["qwen3vl"], image=(), cases=cases, lengths="1k,1280", no_refine=True, judge="rules"
    )
    result = measure(Options(**flags))
    asked = [each.data for each in find_record(result.run_id, exactly=True).samples if "grading" in each.data]
    assert [each.get("images", {}).get("encoded", 0) for each in asked] == [1, 0]
    (tmp_path / "dial.jpg").unlink()
    with pytest.raises(InputError, match="cannot read the image"):
        measure(Options(**flags))


def test_a_template_file_stands_in_for_the_model_s(tiny, tmp_path):
    (template := tmp_path / "chat.jinja").write_text("Asked: {{ messages[0].content[0].text }} Answered:")
    result = measure(Options(model=tiny, lengths="512", checks="none", chat_template=template))
    text = find_record(result.run_id, exactly=True).texts[result.lengths[0].prompt_sha256]
    assert "Asked: Read" in text
    assert text.endswith("Answered:")


@pytest.mark.slow
def test_tune_scales_the_frame_down_until_it_fits(models):
    flags = ("--image", "1920x1080", "--require", "1k", "--max-ttft", "none", "--checks", "none", "--json")
    tuned = edgectx("tune", "--board", "local", "--model", models["qwen3vl"], *flags).json
    assert "--image-max-tokens 256" in tuned["winner"]["flags"]
    assert "the images take 2042 tokens" in tuned["attempts"][0]["outcome"]
    hopeless = ("--model", models["gemma3"], *flags, "--max-kv", "1KiB")
    attempts = edgectx("tune", "--board", "local", *hopeless, code=1).json["attempts"]
    assert {each["runtime"]["image_max_tokens"] for each in attempts} == {None}


@pytest.mark.slow
@pytest.mark.planted("the board's projector computes other embeddings")
def test_fidelity_holds_the_board_s_encoder_against_the_host_s(models, start_server, tmp_path):
    server = start_server()
    noisy = _BIG_ENCODER.split("real_encode")[0] + (
        "real = mtmd_cpp.mtmd_get_output_embd\n"
        "def scrambled(context):\n"
        "    values = real(context)\n"
        "    for at in range(64 * 128): values[at] = 30.0 * (at % 7 - 3)\n"
        "    return values\n"
        "mtmd_cpp.mtmd_get_output_embd = scrambled\n"
    )
    login = {"board": server.address, "identity": server.key, "host_key": "any"}
    flags = options(models["qwen3vl"], lengths="1k", checks="fidelity", no_refine=True, **login)
    sound, wrong = (
        measure(Options(**flags, python=str(faulty_python(tmp_path, startup=startup))))
        for startup in ("", noisy)
    )
    assert sound.exit_code == 0
    assert (wrong.exit_code, wrong.verdict.limited_by) == (1, ["fidelity"])
