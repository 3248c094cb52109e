"""The tasks, cases and perplexity curve that a run was asked for: checked first, and then opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from math import ceil
from pathlib import Path

from edgectx.checks.benchmarks.task import BenchmarkTask
from edgectx.checks.benchmarks.tasks.catalog import SUITES, TASKS, task_names
from edgectx.checks.benchmarks.tasks.opening import (
    GRID,
    MAX_SAMPLES,
    check_count,
    note_own_answers,
    open_named,
    optional_path,
    options_for,
)
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.curve.probes import Passages
from edgectx.checks.questions.task import Item, Task
from edgectx.checks.rag.flags import CaseOptions
from edgectx.core.samples import Json, TaskGroup, TaskSpec
from edgectx.core.settings import CHECKS, CURVE, Settings, items
from edgectx.options import Options
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.schema import suggestion
from edgectx.util.units import round_up_length

# The fewest right answers whose interval clears 85%.
_QUESTIONS, _MIN_OF_A_TASK = 22, 4
_MAX_PASSAGES = 1000
# A gate that finds a result marginal asks up to so many times the questions.
_ROUNDS = 3
_MIN_CONTROL_LENGTH = 512


def split_checks(given: str | Sequence[str]) -> tuple[list[str], list[str]]:
    """Those that one pass measures, and the others."""
    names = [str(name).lower() for name in items(given)]
    known = {name.lower(): name for name in (GRID, CURVE, *SUITES, *TASKS)}
    others = [name for name in names if name not in (*CHECKS, "none")]
    for name in others:
        if name not in known and not any(name in task.split("/") for task in known):
            advice = f"Give {', '.join(CHECKS)}, a task such as ruler, or none alone."
            raise InputError(
                f"--checks: {name!r} is not a check.", suggestion(name, (*CHECKS, *known), advice)
            )
    if "none" in names and len(names) > 1:
        raise InputError("--checks: none stands beside another check.", "Give checks, or none alone.")
    tasks = (known.get(name) or task_names(name)[0] for name in others)
    return [name for name in names if name not in others], list(dict.fromkeys(tasks))


def _tasks_of(check: str) -> tuple[str, ...]:
    return () if check == CURVE else ("needle",) if check == GRID else task_names(check)


@dataclass(frozen=True)
class ExamRequest:
    options: TaskOptions = field(default_factory=TaskOptions)
    samples: int | None = None
    curve_text: Path | None = None
    passages: int = 0
    cases: CaseOptions | None = None


def _refuse_idle_flags(options: Options, settings: Settings, tasks: Sequence[str]) -> None:
    needs = {
        "a task in --checks": (tasks, ("samples", "depths")),
        "a task in --checks, or --cases": (tasks or options.cases, ("budget",)),
        "--cases": (options.cases, [each.name for each in fields(CaseOptions)]),
        f"--checks {CURVE}": (CURVE in settings.tasks, ("curve_text", "passages")),
    }
    for what, (met, flags) in needs.items():
        for name in () if met else flags:
            if (value := getattr(options, name)) is not False and value not in (None, (), []):
                raise InputError(f"--{name.replace('_', '-')} needs {what}.", "Add that, or leave it out.")


def check_exam_options(options: Options, settings: Settings) -> ExamRequest:
    tasks = [task for check in settings.tasks for task in _tasks_of(check)]
    if options.prompt and (settings.tasks or options.cases):
        builder = settings.tasks[0] if settings.tasks else "--cases"
        raise InputError(f"{builder} builds its own prompts.", "Leave it out, or leave out --prompt.")
    _refuse_idle_flags(options, settings, tasks)
    check_count("--samples", options.samples, MAX_SAMPLES)
    check_count("--passages", options.passages, _MAX_PASSAGES)
    varied = options_for(tasks, replace(options, question=None) if options.prompt else options, "--checks")
    return ExamRequest(
        replace(varied, seed=settings.seed, answer_tokens=options.answer_tokens),
        options.samples,
        optional_path(options.curve_text),
        (options.passages or 1) if CURVE in settings.tasks else 0,
        options if options.cases else None,
    )


@dataclass(frozen=True)
class Papers:
    exams: dict[str, Task] = field(default_factory=dict)
    checks: tuple[TaskGroup, ...] = ()
    passages: Passages | None = None

    def describe(self) -> Json:
        curve = {CURVE: self.passages.describe()} if self.passages else {}
        suites = {
            check.name: {"decided_by": [part.name for part in check.parts if part.decides]}
            for check in self.checks
            if check.name not in self.exams
        }
        return {name: exam.describe() for name, exam in self.exams.items()} | suites | curve


def _task_checks(
    request: ExamRequest, settings: Settings, corpus: Corpus, template: ChatTemplate, progress: Progress
) -> Iterator[tuple[TaskGroup, list[Task]]]:
    opened: dict[str, tuple[BenchmarkTask, TaskSpec]] = {}
    # A task that is also in a suite is asked once, as often as it would be alone.
    for check in sorted(set(settings.tasks) - {CURVE}, key=lambda n: (n in SUITES, settings.tasks.index(n))):
        names = _tasks_of(check)
        for name in (name for name in names if name not in opened):
            progress.stage(f"Preparing {name}")
            task = open_named(name, corpus, template.frame, template.tokenizer, request.options, progress)
            each = max(_MIN_OF_A_TASK, ceil(_QUESTIONS / len(names)))
            samples = request.samples or (ceil(each / len(task.grid)) if task.grid else each)
            exam = BenchmarkTask(
                GRID if name == "needle" else task.name, task, samples, settings.lengths[0], template
            )
            most = task.available(samples * _ROUNDS) if settings.require else exam.count
            control_length = exam.control_length if exam.has_control else None
            opened[name] = exam, TaskSpec(exam.name, exam.count, most, control_length, depths=len(task.grid))
        yield _as_a_check(check, [opened[name] for name in names], settings), [opened[n][0] for n in names]


def _as_a_check(name: str, opened: Sequence[tuple[BenchmarkTask, TaskSpec]], settings: Settings) -> TaskGroup:
    """Free text loses marks for right answers in other words, so a gate rests on it only when told to."""
    gate = settings.require is not None
    if len(opened) > 1:
        parts = (replace(part, decides=not (gate and exam.free_text)) for exam, part in opened)
        return TaskGroup(name, tuple(parts), relative=True)
    exam, part = opened[0]
    if exam.has_control and not (gate and exam.free_text):
        return TaskGroup(exam.name, (part,), relative=True)
    if gate and settings.thresholds.min_task_score is None:
        raise InputError(
            f"{exam.name} has no control that a gate can rest on.",
            "Give --min-task-score. With 0 it is held against a baseline alone.",
        )
    return TaskGroup(exam.name, (replace(part, control_length=None),), relative=False)


def _case_checks(
    options: CaseOptions, settings: Settings, template: ChatTemplate, progress: Progress
) -> Iterator[tuple[TaskGroup, list[Task]]]:
    # Imported here, as its search libraries are slow to load.
    from edgectx.checks.rag.tasks import open_case_tasks

    exams = open_case_tasks(
        options,
        template.frame,
        template.tokenizer,
        language=settings.language,
        seed=settings.seed,
        progress=progress,
    )
    for exam in exams:
        controls = (exam.control(number) for number in range(exam.count) if exam.has_control)
        sizes = [
            len(template.prompt_for(item)) + item.answer_tokens for item in controls if isinstance(item, Item)
        ]
        control_length = round_up_length(max(_MIN_CONTROL_LENGTH, *sizes)) if sizes else None
        part = TaskSpec(exam.name, exam.count, exam.count, control_length)
        yield TaskGroup(exam.name, (part,), relative=False, of_cases=True), [exam]


def open_papers(
    request: ExamRequest,
    settings: Settings,
    longest: int,
    corpus: Corpus,
    template: ChatTemplate,
    progress: Progress,
) -> Papers:
    note_own_answers(request.options, progress)
    opened = list(_task_checks(request, settings, corpus, template, progress))
    opened += _case_checks(request.cases, settings, template, progress) if request.cases else ()
    exams = {exam.name: exam for _, each in opened for exam in each}
    checks = {check.name: check for check, _ in opened}
    passages = None
    if request.passages:
        passages = Passages(
            request.curve_text, corpus, request.passages, longest, template.frame, template.tokenizer
        )
    return Papers(exams, tuple(checks.values()), passages)
