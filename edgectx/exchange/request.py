"""Checks what the user asked of `prompts`, before any model is fetched."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edgectx.errors import InputError
from edgectx.exchange.options import PromptOptions
from edgectx.options import FilePath
from edgectx.progress import Progress
from edgectx.tasks.benchmarks.catalog import DATA_SET_TASKS, task_names
from edgectx.tasks.benchmarks.needle import own_answers
from edgectx.tasks.benchmarks.options import TaskOptions, parse_depths
from edgectx.tasks.corpus import Corpus, load_corpus
from edgectx.tasks.wording import detect_language
from edgectx.units import parse_length

_MOST_NEEDLES = 1000
# A flag that no chosen task reads is a mistake.
_READERS: dict[str, Sequence[str]] = {
    **dict.fromkeys(("needle", "question", "answer"), ("needle",)),
    "needles": ("needle", "needlebench_multi", "needlebench_reasoning"),
    "squad": ("qa_1",),
    "hotpotqa": ("qa_2",),
    "data": DATA_SET_TASKS,
}


@dataclass(frozen=True)
class PromptRequest:
    tasks: tuple[str, ...]
    lengths: list[int]
    samples: int | None
    corpus: Corpus
    options: TaskOptions
    out: Path


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()] or [""]


def checked_length(text: str, flag: str) -> int:
    try:
        return parse_length(text)
    except ValueError as error:
        raise InputError(f"{flag}: {error}.", "Correct it and run again.") from error


def _path(path: FilePath | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def _check_flags(options: PromptOptions, tasks: tuple[str, ...]) -> None:
    for name in ("samples", "needles", "answer_tokens"):
        if (count := getattr(options, name)) is not None and count < 1:
            raise InputError(f"--{name.replace('_', '-')} is {count}.", "Give 1 or more.")
    if (options.needles or 0) > _MOST_NEEDLES:
        raise InputError(f"--needles is {options.needles}.", f"Give no more than {_MOST_NEEDLES}.")
    for name, readers in _READERS.items():
        if getattr(options, name) and not set(readers) & set(tasks):
            whose = "LongBench and L-Eval" if name == "data" else ", ".join(readers)
            raise InputError(f"--{name} applies only to {whose}.", "Leave it out, or give another --task.")


def _corpus(options: PromptOptions) -> Corpus:
    language = options.language and options.language.strip().lower()
    if language not in (None, "en", "zh"):
        raise InputError(f"--language: there is no wording in {options.language!r}.", "Give en or zh.")
    if language is None and options.corpus is None:
        language = detect_language("".join(options.needle))
    return load_corpus(_path(options.corpus), language)


def check_prompt_options(options: PromptOptions, progress: Progress) -> PromptRequest:
    tasks = tuple(dict.fromkeys(task for name in _items(options.task) for task in task_names(name)))
    _check_flags(options, tasks)
    task_options = TaskOptions(
        seed=options.seed,
        depths=() if options.depths is None else parse_depths(options.depths),
        needles=options.needles,
        own_needles=tuple(needle.strip() for needle in options.needle),
        own_question=options.question,
        own_answers=tuple(answer.strip() for answer in options.answer),
        answer_tokens=options.answer_tokens,
        answer_prefix=not options.no_answer_prefix,
        squad=_path(options.squad),
        hotpotqa=_path(options.hotpotqa),
        data=options.data,
    )
    if (options.needle or options.question) and not options.answer:
        derived = ", ".join(map(repr, own_answers(task_options)))
        progress.note(f"A right answer must hold {derived}. To choose other words, give --answer.")
    lengths = sorted({checked_length(item, "--lengths") for item in _items(options.lengths)})
    out = Path(options.out).expanduser()
    inputs = map(_path, (options.model, options.corpus, options.squad, options.hotpotqa, options.data))
    if out.is_dir() or out.resolve() in [path.resolve() for path in inputs if path]:
        raise InputError(f"--out: {out} is a folder, or one of the inputs.", "Name a new file.")
    return PromptRequest(tasks, lengths, options.samples, _corpus(options), task_options, out)
