"""What a user may ask of `prompts` and `score`. Their flags are made from these fields."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, field
from typing import Any

from edgectx.options import FilePath

_WHAT, _TEXT, _NEEDLES, _DATA = "What to write", "The text", "Needles", "Data sets"
_SCORING, _EFFECTIVE = "Scoring", "Effective length"


def _flag(group: str, metavar: str | None, text: str, default: Any = None) -> Any:
    return field(default=default, metadata={"group": group, "metavar": metavar, "help": text})


@dataclass(frozen=True, kw_only=True)
class PromptOptions:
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

    depths: str | None = _flag(_NEEDLES, "LIST", "0,50,100 or linear:N or sigmoid:N. For needle: linear:11.")
    needles: int | None = _flag(_NEEDLES, "N", "How many to hide, where the task lets it vary.")
    needle: Sequence[str] = _flag(_NEEDLES, "TEXT", "A statement of your own to hide. May be repeated.", ())
    question: str | None = _flag(_NEEDLES, "TEXT", "What to ask about it.")
    answer: Sequence[str] = _flag(_NEEDLES, "TEXT", "What the answer must hold. May be repeated.", ())

    squad: FilePath | None = _flag(_DATA, "FILE", "SQuAD, for qa_1. Default: a generated stand-in.")
    hotpotqa: FilePath | None = _flag(_DATA, "FILE", "HotpotQA, for qa_2. Default: a generated stand-in.")
    data: str | None = _flag(_DATA, "PATH", "LongBench's or L-Eval's file, folder or zip. Default: the hub.")


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    format: str = _flag(_SCORING, "NAME", "ruler, longbench or leval.", MISSING)
    dataset: str | None = _flag(_SCORING, "NAME", "The task or data set. Default: from the file's name.")
    mode: str = _flag(_SCORING, "MODE", "compatible (the benchmark's own; default) or strict.", "compatible")
    starts_in_thinking: bool = _flag(
        _SCORING, None, "The template opened a thought before each reply.", False
    )

    threshold: float | None = _flag(_EFFECTIVE, "SCORE", "What a length must exceed. Default: 85.6.")
    control: str | None = _flag(_EFFECTIVE, "LENGTH", "Ask for 85% of the score at this length instead.")
