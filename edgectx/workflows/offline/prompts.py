"""Writes tasks' questions in RULER's fields, for another harness to run."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from edgectx.checks.benchmarks.tasks.opening import open_named
from edgectx.checks.benchmarks.tasks.question import Question
from edgectx.checks.benchmarks.tasks.question_source import QuestionSource
from edgectx.core.sample_data import Json
from edgectx.model.source import load_model
from edgectx.model.template import Frame, chat_frame
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.paths import cache_dir
from edgectx.util.progress import Progress
from edgectx.util.units import counted
from edgectx.workflows.offline.options import PromptOptions
from edgectx.workflows.offline.request import PromptRequest, check_prompt_options

_SAMPLES = 20
# JSON allows them in a string, and some readers take them for line ends.
_LINE_ENDS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def _open_tasks(
    request: PromptRequest, frame: Frame, tokenizer: Tokenizer, progress: Progress
) -> Iterator[tuple[QuestionSource, int | None]]:
    """Each with its number of samples."""
    for name in request.tasks:
        task = open_named(name, request.corpus, frame, tokenizer, request.options, progress)
        yield task, request.samples or (1 if task.grid else _SAMPLES if task.fills_length else None)


def _questions(
    task: QuestionSource, length: int, count: int | None, progress: Progress
) -> Iterator[Question]:
    progress.stage(f"Writing {task.name} at {length}")
    written, left_out, remarks = 0, list[str](), Counter[str | None]()
    for question in task.each(length, count):
        if isinstance(question, Question):
            written += 1
            remarks[question.remark] += 1
            yield question
            continue
        left_out.append(question.reason)
        # One long item of a file need not stop the rest.
        if task.fills_length and task.name not in ("qa_1", "qa_2"):
            raise _too_short(question.reason)
    if left_out and not written:
        raise _too_short(left_out[0])
    if not written:
        raise InputError(f"{task.name} has no question that a formula can score.", "Choose another data set.")
    if left_out:
        progress.note(f"  {len(left_out)} left out. For the first, {left_out[0]}.")
    elif count and (held := written // (len(task.grid) or 1)) < count:
        progress.note(f"  The file has only {counted(held, 'question')}.")
    for remark in filter(None, remarks):
        progress.note(f"  In {remarks[remark]} of {written}, {remark}.")


def _too_short(reason: str) -> InputError:
    return InputError(f"{reason}.", "Give longer --lengths, or less room with --answer-tokens.")


def _row(index: int, task: QuestionSource, length: int, question: Question) -> Json:
    rules = {name: rule for name, rule in question.expected.items() if name != "answers"}
    return {
        "index": index,
        "input": question.message,
        "outputs": question.expected["answers"],
        "length": question.prompt_tokens + question.answer_tokens,
        "answer_prefix": question.answer_prefix,
        "answer_tokens": question.answer_tokens,
        "task": task.name,
        "id": question.id,
        "context": length,
        "depth": question.depth,
        "group": question.group,
        "remark": question.remark,
        "metric": question.metric,
        "rules": rules,
    }


def _write_lines(path: Path, rows: Iterable[Json]) -> int:
    """Row by row, since they may not fit in memory; and into place only once all of them could be made."""
    count = 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=cache_dir()) as scratch:
            for row in rows:
                line = json.dumps(row, ensure_ascii=False).translate(_LINE_ENDS)
                scratch.write(line.encode(errors="backslashreplace") + b"\n")
                count += 1
            scratch.seek(0)
            with path.open("wb") as file:
                shutil.copyfileobj(scratch, file)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.", "Choose another place.") from error
    return count


def _note_beyond_claim(lengths: Sequence[int], claimed: int | None, progress: Progress) -> None:
    if claimed and lengths[-1] > claimed:
        progress.note(f"{lengths[-1]} is more than the {claimed} tokens that the model claims.")


def write_prompts(options: PromptOptions, progress: Progress) -> int:
    """Returns the number of lines written."""
    request = check_prompt_options(options, progress)
    model = load_model(str(options.model), options.quant, progress)
    tokenizer = GgufTokenizer(model.files[0].path)
    frame = chat_frame(model.metadata.get("tokenizer.chat_template"), tokenizer, options.system)
    template = ChatTemplate(frame, tokenizer)
    _note_beyond_claim(request.lengths, model.claimed_context, progress)
    questions = (
        (task, length, question)
        for task, count in list(_open_tasks(request, frame, tokenizer, progress))
        for length in request.lengths
        for question in _questions(task, length, count, progress)
    )
    rows = (
        _row(index, task, length, question)
        | ({"system": options.system} if options.system else {})
        | ({"tokens": template.tokens(question.message, question.answer_prefix)} if options.tokens else {})
        for index, (task, length, question) in enumerate(questions)
    )
    return _write_lines(request.out, rows)
