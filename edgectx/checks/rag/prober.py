"""Opens the user's cases as tasks."""

from edgectx.checks.inputs import RunInputs
from edgectx.checks.questions.prober import QuestionProber
from edgectx.checks.questions.task import Task
from edgectx.checks.rag.tasks import open_case_tasks
from edgectx.core.engine import Item
from edgectx.core.plan import TaskGroup, TaskSpec
from edgectx.prompting.template import ChatTemplate
from edgectx.util.units import round_up_length

_MIN_CONTROL_LENGTH = 512


def _group(task: Task, template: ChatTemplate) -> TaskGroup:
    controls = (task.control(number) for number in range(task.count) if task.has_control)
    sizes = [
        len(template.prompt_for(item)) + item.answer_tokens for item in controls if isinstance(item, Item)
    ]
    control_length = round_up_length(max(_MIN_CONTROL_LENGTH, *sizes)) if sizes else None
    part = TaskSpec(task.name, task.count, task.count, control_length)
    return TaskGroup(task.name, (part,), relative=False, of_cases=True)


def _has_images(task: Task, template: ChatTemplate) -> bool:
    bare = (task.control(number) for number in range(task.count))
    return any(template.apart(item.message)[0] for item in bare if isinstance(item, Item))


def open_prober(inputs: RunInputs) -> QuestionProber:
    template, settings = inputs.template, inputs.settings
    tasks = open_case_tasks(
        inputs.options,
        template,
        language=settings.language,
        seed=settings.seed,
        progress=inputs.progress,
    )
    with_images = [task.name for task in tasks if _has_images(task, template)]
    return QuestionProber([(_group(task, template), [task]) for task in tasks], inputs, with_images)
