"""Every task by name."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from edgectx.checks.benchmarks.tasks import (
    counting,
    family,
    leval,
    longbench,
    needle,
    needlebench,
    niah,
    qa,
    workplace,
)
from edgectx.checks.benchmarks.tasks.documents import DocumentTask
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText
from edgectx.checks.benchmarks.tasks.qa_files import read_hotpotqa, read_squad
from edgectx.checks.benchmarks.tasks.question_source import GeneratedTask, QuestionSource, Recipe
from edgectx.checks.benchmarks.tasks.sources import DataFile, locate_data
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.schema import suggestion

STAND_IN = "_generated"

_RECIPES = {
    "needle": Recipe(needle.needle, has_depth=True),
    **{name: Recipe(write, write.has_one_answer) for name, write in niah.NIAH_TASKS.items()},
    "vt": Recipe(niah.variable_tracking),
    "cwe": Recipe(counting.common_words),
    "fwe": Recipe(counting.frequent_words),
    "qa_1_generated": Recipe(qa.one_hop_stand_in, has_depth=True),
    "qa_2_generated": Recipe(qa.two_hop_stand_in),
    "needlebench_single": Recipe(needlebench.single_retrieval, has_depth=True),
    "needlebench_multi": Recipe(needlebench.multiple_retrieval),
    "needlebench_reasoning": Recipe(family.reasoning, has_depth=True),
    "atc_chain": Recipe(family.AncestorTracing("chain")),
    "atc_tree": Recipe(family.AncestorTracing("tree")),
    "atc_graph": Recipe(family.AncestorTracing("graph")),
    "news": Recipe(workplace.news),
    "code_bug": Recipe(workplace.code_bug, has_depth=True),
    "meeting": Recipe(workplace.meeting),
}
_DATA_SETS: dict[str, tuple[DataFile, Callable[[Path], Iterator[PromptText]]]] = {
    **{
        f"longbench/{name}": (longbench.source(name), partial(longbench.drafts, name))
        for name in longbench.DATA_SETS
    },
    "longbench_v2": (longbench.V2_SOURCE, longbench.drafts_v2),
    **{f"leval/{name}": (leval.source(name), partial(leval.drafts, name)) for name in leval.DATA_SETS},
}

# They need no file of the user's.
GENERATED_TASKS = tuple(_RECIPES)
DATA_SET_TASKS = tuple(_DATA_SETS)
TASKS = (*GENERATED_TASKS, "qa_1", "qa_2", *DATA_SET_TASKS)
# The tasks whose scores a benchmark averages.
SUITES = {
    "ruler": (*niah.NIAH_TASKS, "vt", "cwe", "fwe", "qa_1", "qa_2"),
    "needlebench": ("needlebench_single", "needlebench_multi", "needlebench_reasoning"),
}


def task_names(name: str) -> tuple[str, ...]:
    """A suite's tasks, or the one task of this name, whatever its case."""
    known = {task.lower(): (task,) for task in TASKS} | SUITES
    if (wanted := name.strip().lower()) not in known:
        meant = [task for task in DATA_SET_TASKS if wanted in task.lower().split("/")]
        remedy = f"Write {' or '.join(meant)}." if 0 < len(meant) < 3 else suggestion(wanted, meant or known)
        raise InputError(f"there is no task called {name!r}.", remedy)
    return known[wanted]


def _recipe(name: str, options: TaskOptions) -> tuple[str, Recipe]:
    if name == "needle" and (options.own_needles or options.own_question or options.own_answers):
        needle.own_answers(options)
        return name, Recipe(needle.own_needle, has_depth=True)
    if name in _RECIPES:
        return name, _RECIPES[name]
    path, read = (options.squad, read_squad) if name == "qa_1" else (options.hotpotqa, read_hotpotqa)
    if path is None:
        return name + STAND_IN, _RECIPES[name + STAND_IN]
    questions = read(path)
    return name, Recipe(partial(qa.from_file, questions), name == "qa_1", len(questions.items))


def open_task(
    name: str,
    corpus: Corpus,
    frame: Frame,
    tokenizer: Tokenizer,
    options: TaskOptions = TaskOptions(),  # noqa: B008 (it is frozen)
    progress: Progress | None = None,
) -> QuestionSource:
    """The corpus sets the language. Without its file, qa_1 or qa_2 opens its stand-in, under that name."""
    name, *more = task_names(name)
    if more:
        raise InputError("a suite is not one task.", f"Choose from {', '.join((name, *more))}.")
    template = ChatTemplate(frame, tokenizer)
    if name in _DATA_SETS:
        source, drafts = _DATA_SETS[name]
        path = locate_data(source, options.data, progress or Progress())
        return DocumentTask(name, partial(drafts, path), template, options)
    return GeneratedTask(*_recipe(name, options), corpus, template, options)
