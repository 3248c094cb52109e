"""Opens the tasks and suites that --checks names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from edgectx.checks.benchmarks.flags import BenchmarkFlags
from edgectx.checks.benchmarks.task import BenchmarkTask
from edgectx.checks.benchmarks.tasks.catalog import SUITES, TASKS, task_names
from edgectx.checks.benchmarks.tasks.opening import (
    GRID,
    MAX_SAMPLES,
    note_own_answers,
    open_named,
    options_for,
)
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.inputs import RunInputs
from edgectx.checks.questions.flags import MIN_TASK_SCORE
from edgectx.checks.questions.prober import QuestionProber
from edgectx.checks.questions.task import Task
from edgectx.core.plan import TaskGroup, TaskSpec
from edgectx.core.settings import Settings
from edgectx.util.errors import InputError
from edgectx.util.flag import check_count, refuse_idle

# The fewest right answers whose interval clears 85%.
_QUESTIONS, _MIN_OF_A_TASK = 22, 4
# A gate that finds a result marginal asks up to so many times the questions.
_ROUNDS = 3
WORDS = (GRID, *SUITES, *TASKS)


def stored_name(word: str) -> str | None:
    """A task may be named in any case, and by one part of its name."""
    known = {name.lower(): name for name in WORDS}
    if (word := word.lower()) in known:
        return known[word]
    return task_names(word)[0] if any(word in name.split("/") for name in known) else None


def _tasks_of(word: str) -> tuple[str, ...]:
    return ("needle",) if word == GRID else task_names(word)


def _words(settings: Settings) -> list[str]:
    return [word for word in settings.tasks if word in WORDS]


def task_options(options: BenchmarkFlags, settings: Settings) -> TaskOptions:
    if not (tasks := [task for word in _words(settings) for task in _tasks_of(word)]):
        refuse_idle(options, ("samples", "depths"), "a task in --checks")
    check_count("--samples", options.samples, MAX_SAMPLES)
    answer_tokens = settings.answer_tokens if "answer_tokens" in settings.named else None
    return replace(options_for(tasks, options, "--checks"), seed=settings.seed, answer_tokens=answer_tokens)


def _groups(inputs: RunInputs, varied: TaskOptions) -> Iterator[tuple[TaskGroup, list[Task]]]:
    settings, corpus, template, progress = inputs.settings, inputs.corpus, inputs.template, inputs.progress
    assert corpus
    opened: dict[str, tuple[BenchmarkTask, TaskSpec]] = {}
    # A task that is also in a suite is asked once, as often as it would be alone.
    for word in sorted(_words(settings), key=lambda word: word in SUITES):
        names = _tasks_of(word)
        for name in (name for name in names if name not in opened):
            progress.stage(f"Preparing {name}")
            source = open_named(name, corpus, template.frame, template.tokenizer, varied, progress)
            each = max(_MIN_OF_A_TASK, ceil(_QUESTIONS / len(names)))
            samples = inputs.options.samples or (ceil(each / len(source.grid)) if source.grid else each)
            task = BenchmarkTask(
                GRID if name == "needle" else source.name, source, samples, settings.lengths[0], template
            )
            most = source.available(samples * _ROUNDS) if settings.require else task.count
            control_length = task.control_length if task.has_control else None
            opened[name] = (
                task,
                TaskSpec(task.name, task.count, most, control_length, depths=len(source.grid)),
            )
        yield _as_a_group(word, [opened[name] for name in names], settings), [opened[n][0] for n in names]


def _as_a_group(name: str, opened: Sequence[tuple[BenchmarkTask, TaskSpec]], settings: Settings) -> TaskGroup:
    """Free text loses marks for right answers in other words, so a gate rests on it only when told to."""
    gate = settings.require is not None
    if len(opened) > 1:
        parts = (replace(part, decides=not (gate and task.free_text)) for task, part in opened)
        return TaskGroup(name, tuple(parts), relative=True)
    task, part = opened[0]
    if task.has_control and not (gate and task.free_text):
        return TaskGroup(task.name, (part,), relative=True)
    if gate and MIN_TASK_SCORE.of(settings) is None:
        raise InputError(
            f"{task.name} has no control that a gate can rest on.",
            "Give --min-task-score. With 0 it is held against a baseline alone.",
        )
    return TaskGroup(task.name, (replace(part, control_length=None),), relative=False)


def open_prober(inputs: RunInputs) -> QuestionProber:
    varied = task_options(inputs.options, inputs.settings)
    note_own_answers(varied, inputs.progress)
    opened = list(_groups(inputs, varied))
    # Those without a control are data sets, whose documents are of any length.
    return QuestionProber(opened, inputs, [t.name for _, tasks in opened for t in tasks if not t.has_control])
