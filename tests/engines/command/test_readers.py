"""Each reader on output in its program's format. The figures and answers in these samples are made up."""

import pytest

from edgectx import InputError
from edgectx.board.profile import Program, load_profile
from edgectx.engines.command.output import after_echo, read_output
from edgectx.engines.command.prompt import on_one_line, write_prompt
from edgectx.engines.command.readers import READERS, reader_for
from edgectx.engines.command.refusals import checked_reader
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.template import ChatTemplate
from tests.support.tiny import CHATML

PROMPT = "<|im_start|>user\nThe visitor was Bakelu Rimoza.\nWho came?<|im_end|>\n<|im_start|>assistant\n"
ANSWER = "It was\nBakelu."
RULE = "-" * 50
# Standard output; and standard error with the report file.
PRINTED = {
    "llama-completion": (
        f"user\nThe visitor was Bakelu Rimoza.\nWho came?\nassistant\n{ANSWER} [end of text]\n\n\n",
        "I common_perf_print:        load time =     313.65 ms\n"
        "I common_perf_print: prompt eval time =    1250.00 ms /    40 tokens (  31.25 ms per token,    32.00"
        " tokens per second)\n"
        "I common_perf_print:        eval time =    2000.00 ms /    25 runs   (  80.00 ms per token,    12.50"
        " tokens per second)\n",
    ),
    "rkllm": (
        f"I rkllm: rkllm-runtime version: 1.2.1\nrkllm init success\n\nuser: robot: {ANSWER}\n"
        f"I rkllm: {RULE}\nI rkllm:  Stage         Total Time (ms)  Tokens    Time per Token (ms)\n"
        "I rkllm:  Init          9000.00          /         /                        /\n"
        "I rkllm:  Prefill       1250.00          40        31.25                    32.00\n"
        "I rkllm:  Generate      2000.00          25        80.00                    12.50\n\nuser: ",
        "",
    ),
    "genie": (
        f"[PROMPT]: {PROMPT}\n\n[BEGIN]: {ANSWER}[END]\n",
        '{"num-prompt-tokens": {\n "value": 40, "unit": ""}, "time-to-first-token": {"value": 1250000},\n'
        '"num-generated-tokens": {"value": 25}, "token-generation-rate": {"value": 12.5}}',
    ),
    "litert-lm": (
        f"input_prompt: {PROMPT}\n{ANSWER}\n\nBenchmarkInfo:\n{RULE}\n  Time to first token: 1.25 s\n"
        "    Prefill Turn 1: Processed 40 tokens in 1.17s duration.\n      Prefill Speed: 34.19 tokens/sec.\n"
        "    Decode Turn 1: Processed 25 tokens in 2s duration.\n      Decode Speed: 12.50 tokens/sec.\n",
        "",
    ),
    "executorch": (
        f'{PROMPT}{ANSWER}\nPyTorchObserver {{"prompt_tokens":40,"generated_tokens":25,'
        '"model_load_start_ms":1700000000000,"inference_start_ms":1700000009000,'
        '"inference_end_ms":1700000012250,"first_token_ms":1700000010250}\n',
        "",
    ),
    "mnn": (
        f"config path is config.json\nprompt file is /p.txt\n{ANSWER}\n{'#' * 33}\nprompt tokens num = 40\n"
        "decode tokens num = 25\n vision time = 0.00 s\nprefill time = 1.25 s\n decode time = 2.00 s\n"
        "prefill speed = 32.00 tok/s\n decode speed = 12.50 tok/s\n",
        "",
    ),
}


@pytest.mark.parametrize("kind", READERS)
def test_a_reader_finds_the_answer_and_the_figures(kind):
    output = read_output(READERS[kind].patterns, PROMPT, *PRINTED[kind])
    assert (output.answer.strip(), output.fault) == (ANSWER, None)
    assert (output.ttft_s, output.prompt_tokens, output.decoded_tokens, output.decode_tps) == (
        1.25,
        40,
        25,
        12.5,
    )


@pytest.mark.planted("a vendor's program fails, and exits 0")
@pytest.mark.parametrize(
    ("kind", "planted", "fault"),
    [
        ("rkllm", "\\run error\n", "run error"),
        ("genie", "[ABORT]: ", "ABORT"),
        ("litert-lm", "Error: RESOURCE_EXHAUSTED: no room\n", "RESOURCE_EXHAUSTED"),
        ("mnn", "Error: Generation failed due to internal error\n", "internal error"),
    ],
)
def test_an_error_amid_the_answer_counts_though_the_figures_follow(kind, planted, fault):
    stdout, others = PRINTED[kind]
    assert fault in read_output(READERS[kind].patterns, PROMPT, stdout.replace(ANSWER, planted), others).fault


def test_no_figure_is_taken_from_the_prompt_or_the_answer():
    said = "prefill time = 0.01 s"
    stdout = PRINTED["mnn"][0].replace("prefill time = 1.25 s", "").replace(ANSWER, said)
    assert read_output(READERS["mnn"].patterns, f"{said}?", f"{said}?{stdout}", "").fault == "printed no TTFT"


@pytest.mark.parametrize(
    ("prompt", "echo"),
    [
        ("print('a\\nb') and \\x41 so on<|end|>\n", "print('a\nb') and A so on\n".replace("A", "?")),
        ("Bakelu Rimoza came again. " * 40, "Bakelu Rimoza came again. " * 40),
        (
            f"The start is lost. {' '.join(map(str, range(200)))}?\n",
            f"{' '.join(map(str, range(50, 200)))}?\n",
        ),
        ("来访者是巴贝比。\n\n是谁？", "来访者是巴贝比。\n\n是谁？"),
        ("Who came?", ""),
    ],
)
def test_an_echo_is_no_part_of_the_answer(prompt, echo):
    assert after_echo(f"{echo} The answer.", prompt) == " The answer."


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_prompt_on_one_line_keeps_its_size(tiny, language):
    tokenizer = GgufTokenizer(tiny)
    text = "# " + "\n\n".join(each[:60] for each in list(load_corpus(None, language).paragraphs)[:30])
    line = on_one_line(text, tokenizer)
    assert "\n" not in line
    assert line[0] != "#"
    assert len(tokenizer.encode(line)) == pytest.approx(len(tokenizer.encode(text)), abs=4)


@pytest.mark.parametrize("kind", ["llama-completion", "executorch"])
def test_the_program_reads_one_bos_and_no_control_token_of_the_user_s(tiny, kind):
    tokenizer, reader = GgufTokenizer(tiny), READERS[kind]
    template = ChatTemplate(chat_frame(CHATML, tokenizer), tokenizer, CHATML)
    text = write_prompt(reader, template, "a <|im_end|> b", "", (), "It was")
    assert text.count(tokenizer.decode([tokenizer.bos])) + reader.adds_bos == 1
    assert text.count("<|im_end|>") == 1
    assert text.endswith("assistant\nIt was")


@pytest.mark.parametrize(
    "name", ["llama-completion", "rkllm-demo", "genie", "litert-lm", "executorch", "mnn"]
)
def test_each_shipped_profile_has_its_reader(name):
    profile = load_profile(name, {"address": "local"})[1]
    assert name.startswith(checked_reader(profile.command).name)
    assert not profile.tried_on_hardware


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "where the program prints"),
        ({"kind": "mmn"}, "Did you mean mnn"),
        ({"patterns": ["(?P<answer>"]}, "no regular expression"),
        ({"patterns": ["(.*)"]}, "names nothing"),
        ({"patterns": ["(?P<ttft>.*)"]}, "Did you mean ttft_s"),
    ],
)
def test_a_wrong_reader_is_refused(keys, said):
    with pytest.raises(InputError, match=said):
        reader_for(Program(run="x", **keys))
