"""What a user may ask of `prompts` and `score`. Their flags are made from these fields."""

from dataclasses import MISSING, dataclass

from edgectx.checks.benchmarks.flags import TaskFlags
from edgectx.util.flag import FilePath, flag

_WHAT, _TEXT = "What to write", "The text"
_SCORING, _CASES, _EFFECTIVE = "Scoring", "Cases", "Effective length"


@dataclass(frozen=True, kw_only=True)
class PromptOptions(TaskFlags):
    model: FilePath = flag(_WHAT, "MODEL", "Whose tokenizer and template count the tokens.", MISSING)
    task: str = flag(_WHAT, "LIST", "needle, ruler, vt, needlebench, longbench/qasper, ...", MISSING)
    out: FilePath = flag(_WHAT, "FILE", "The JSON Lines file to write.", MISSING)
    lengths: str = flag(_WHAT, "LIST", "Context lengths. Default: 2k,4k,8k.", "2k,4k,8k")
    samples: int | None = flag(
        _WHAT, "N", "For each length and depth. Default: 20; 1 in a grid; a whole data set."
    )
    tokens: bool = flag(_WHAT, None, "Add each prompt's token ids, with the template and the prefix.", False)
    quant: str | None = flag(_WHAT, "TYPE", "What to quantize a checkpoint to. Default: Q4_0.")

    language: str | None = flag(_TEXT, "en|zh", "Default: the language of your text, or en.")
    corpus: FilePath | None = flag(_TEXT, "PATH", "Your own prose for the filler: a file or a folder.")
    seed: int = flag(_TEXT, "N", "Chooses the passages and the needles. Default: 0.", 0)
    system: str | None = flag(_TEXT, "TEXT", "The system message, which the length must hold too.")
    answer_tokens: int | None = flag(_TEXT, "N", "Room for the answer. Default: the task's own.")
    no_answer_prefix: bool = flag(_TEXT, None, "Do not open the answer, as for a model that thinks.", False)


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    format: str = flag(_SCORING, "NAME", "ruler, longbench, leval or cases.", MISSING)
    dataset: str | None = flag(_SCORING, "NAME", "The task or data set. Default: from the file's name.")
    mode: str = flag(_SCORING, "MODE", "compatible (the benchmark's own; default) or strict.", "compatible")
    starts_in_thinking: bool = flag(_SCORING, None, "The template opened a thought before each reply.", False)

    judge: str | None = flag(
        _CASES,
        "JUDGE",
        "nli, nli:FOLDER, rules or an OpenAI-style URL. Default: nli; rules for keywords alone.",
    )
    judge_model: str | None = flag(_CASES, "NAME", "Which of the endpoint's models judges.")
    online: bool = flag(_CASES, None, "The answers were made with the web, so timeliness is rated.", False)

    threshold: float | None = flag(_EFFECTIVE, "SCORE", "What a length must exceed. Default: 85.6.")
    control: str | None = flag(_EFFECTIVE, "LENGTH", "Ask for 85% of the score at this length instead.")
