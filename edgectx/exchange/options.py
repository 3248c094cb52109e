"""What a user may ask of `prompts` and `score`. Their flags are made from these fields."""

from dataclasses import MISSING, dataclass, field
from typing import Any

from edgectx.options import FilePath, TaskFlags

_WHAT, _TEXT = "What to write", "The text"
_SCORING, _CASES, _EFFECTIVE = "Scoring", "Cases", "Effective length"


def _flag(group: str, metavar: str | None, text: str, default: Any = None) -> Any:
    return field(default=default, metadata={"group": group, "metavar": metavar, "help": text})


@dataclass(frozen=True, kw_only=True)
class PromptOptions(TaskFlags):
    model: FilePath = _flag(_WHAT, "MODEL", "Whose tokenizer and template count the tokens.", MISSING)
    task: str = _flag(_WHAT, "LIST", "needle, ruler, vt, needlebench, longbench/qasper, ...", MISSING)
    out: FilePath = _flag(_WHAT, "FILE", "The JSON Lines file to write.", MISSING)
    lengths: str = _flag(_WHAT, "LIST", "Context lengths. Default: 2k,4k,8k.", "2k,4k,8k")
    samples: int | None = _flag(
        _WHAT, "N", "For each length and depth. Default: 20; 1 in a grid; a whole data set."
    )
    tokens: bool = _flag(_WHAT, None, "Add each prompt's token ids, with the template and the prefix.", False)
    quant: str | None = _flag(_WHAT, "TYPE", "What to quantize a checkpoint to. Default: Q4_0.")

    language: str | None = _flag(_TEXT, "en|zh", "Default: the language of your text, or en.")
    corpus: FilePath | None = _flag(_TEXT, "PATH", "Your own prose for the filler: a file or a folder.")
    seed: int = _flag(_TEXT, "N", "Chooses the passages and the needles. Default: 0.", 0)
    system: str | None = _flag(_TEXT, "TEXT", "The system message, which the length must hold too.")
    answer_tokens: int | None = _flag(_TEXT, "N", "Room for the answer. Default: the task's own.")
    no_answer_prefix: bool = _flag(_TEXT, None, "Do not open the answer, as for a model that thinks.", False)


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    format: str = _flag(_SCORING, "NAME", "ruler, longbench, leval or cases.", MISSING)
    dataset: str | None = _flag(_SCORING, "NAME", "The task or data set. Default: from the file's name.")
    mode: str = _flag(_SCORING, "MODE", "compatible (the benchmark's own; default) or strict.", "compatible")
    starts_in_thinking: bool = _flag(
        _SCORING, None, "The template opened a thought before each reply.", False
    )

    judge: str | None = _flag(_CASES, "JUDGE", "rules (default), nli, nli:MODEL, or an OpenAI-style URL.")
    judge_model: str | None = _flag(_CASES, "NAME", "Which of the endpoint's models judges.")
    online: bool = _flag(_CASES, None, "The answers were made with the web, so timeliness is rated.", False)

    threshold: float | None = _flag(_EFFECTIVE, "SCORE", "What a length must exceed. Default: 85.6.")
    control: str | None = _flag(_EFFECTIVE, "LENGTH", "Ask for 85% of the score at this length instead.")
