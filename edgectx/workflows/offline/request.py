"""Checks what the user asked of `prompts`, before any model is fetched."""

from dataclasses import dataclass, replace
from pathlib import Path

from edgectx.checks.benchmarks.tasks.catalog import task_names
from edgectx.checks.benchmarks.tasks.opening import MAX_SAMPLES, note_own_answers, options_for
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.prompting.corpus import Corpus, load_corpus
from edgectx.prompting.wording import detect_language
from edgectx.util.errors import InputError
from edgectx.util.flag import check_count
from edgectx.util.paths import optional_path, user_path
from edgectx.util.progress import Progress
from edgectx.util.units import parse_length
from edgectx.workflows.offline.options import PromptOptions

_MAX_ANSWER_TOKENS = 2**16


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


def _corpus(options: PromptOptions) -> Corpus:
    language = options.language and options.language.strip().lower()
    if language not in (None, "en", "zh"):
        raise InputError(f"--language: there is no wording in {options.language!r}.", "Give en or zh.")
    if language is None and options.corpus is None:
        language = detect_language("".join(options.needle))
    return load_corpus(optional_path(options.corpus), language)


def check_prompt_options(options: PromptOptions, progress: Progress) -> PromptRequest:
    tasks = tuple(dict.fromkeys(task for name in _items(options.task) for task in task_names(name)))
    check_count("--samples", options.samples, MAX_SAMPLES)
    check_count("--answer-tokens", options.answer_tokens, _MAX_ANSWER_TOKENS)
    task_options = replace(
        options_for(tasks, options, "--task"),
        seed=options.seed,
        answer_tokens=options.answer_tokens,
        answer_prefix=not options.no_answer_prefix,
    )
    note_own_answers(task_options, progress)
    lengths = sorted({checked_length(item, "--lengths") for item in _items(options.lengths)})
    out = user_path(options.out)
    inputs = map(
        optional_path, (options.model, options.corpus, options.squad, options.hotpotqa, options.data)
    )
    if out.is_dir() or out.resolve() in [path.resolve() for path in inputs if path]:
        raise InputError(f"--out: {out} is a folder, or one of the inputs.", "Name a new file.")
    return PromptRequest(tasks, lengths, options.samples, _corpus(options), task_options, out)
