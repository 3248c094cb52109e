"""Checks the flags that vary a task, and opens the tasks that a user named."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from edgectx.checks.benchmarks.flags import TaskFlags
from edgectx.checks.benchmarks.tasks.catalog import DATA_SET_TASKS, STAND_IN, open_task
from edgectx.checks.benchmarks.tasks.needle import own_answers
from edgectx.checks.benchmarks.tasks.options import TaskOptions, linear_depths, parse_depths
from edgectx.checks.benchmarks.tasks.question_source import QuestionSource
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.corpus import Corpus
from edgectx.util.errors import InputError
from edgectx.util.flag import check_count
from edgectx.util.paths import optional_path
from edgectx.util.progress import Progress

MAX_SAMPLES, _MAX_NEEDLES = 10_000, 1000
_GRID_DEPTHS = 11
# A flag that no chosen task reads is a mistake.
_READERS: dict[str, Sequence[str]] = {
    **dict.fromkeys(("needle", "question", "answer"), ("needle",)),
    "needles": ("needle", "needlebench_multi", "needlebench_reasoning"),
    "squad": ("qa_1",),
    "hotpotqa": ("qa_2",),
    "data": DATA_SET_TASKS,
}
# The task `needle` as a check, where that name is the default check's.
GRID = "needle_grid"


def _texts(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(text.strip() for text in ([given] if isinstance(given, str) else given))


def options_for(tasks: Collection[str], flags: TaskFlags, chosen_by: str) -> TaskOptions:
    """`chosen_by` is the flag that named the tasks."""
    check_count("--needles", flags.needles, _MAX_NEEDLES)
    for name, readers in _READERS.items():
        if getattr(flags, name) and not set(readers) & set(tasks):
            names = (GRID if (each, chosen_by) == ("needle", "--checks") else each for each in readers)
            whose = "LongBench and L-Eval" if name == "data" else ", ".join(names)
            raise InputError(f"--{name} applies only to {whose}.", f"Leave it out, or change {chosen_by}.")
    options = TaskOptions(
        depths=() if flags.depths is None else parse_depths(flags.depths),
        needles=flags.needles,
        own_needles=_texts(flags.needle),
        own_question=flags.question,
        own_answers=_texts(flags.answer),
        squad=optional_path(flags.squad),
        hotpotqa=optional_path(flags.hotpotqa),
        data=None if flags.data is None else os.fspath(flags.data),
    )
    if options.own_needles or options.own_question or options.own_answers:
        own_answers(options)
    return options


def note_own_answers(options: TaskOptions, progress: Progress) -> None:
    if options.own_needles and not options.own_answers:
        derived = ", ".join(map(repr, own_answers(options)))
        progress.note(f"A right answer must hold {derived}. To choose other words, give --answer.")


def open_named(
    name: str, corpus: Corpus, frame: Frame, tokenizer: Tokenizer, options: TaskOptions, progress: Progress
) -> QuestionSource:
    """As `open_task`, with the grid's default depths, and a word on what does not go as asked."""
    if name == "needle" and not options.depths:
        options = replace(options, depths=linear_depths(_GRID_DEPTHS))
    task = open_task(name, corpus, frame, tokenizer, options, progress)
    if task.name == name + STAND_IN:
        flag = "--squad" if name == "qa_1" else "--hotpotqa"
        progress.note(f"Without {flag}, the generated stand-in {task.name} takes the place of {name}.")
    if options.depths and not task.has_depth:
        progress.note(f"{task.name} has no single depth, so --depths does not apply to it.")
    return task
