"""A result as a Markdown summary, for a pipeline's page or a merge request."""

import textwrap
from collections.abc import Mapping

from edgectx.core.blocks import Depth
from edgectx.core.results import Result
from edgectx.report.bench import bench_sentence, job_notes, job_rows, problems, since_last_time
from edgectx.report.blocks import as_markdown, by_title
from edgectx.report.headroom import headroom_rows
from edgectx.report.markup import bullets, markdown_table, plain
from edgectx.report.next_steps import Step, next_steps
from edgectx.report.notes import changes_title, footnotes, heading
from edgectx.report.rows import legend, length_rows, result_early
from edgectx.report.sentence import sentence
from edgectx.store.bench import BenchResult
from edgectx.util.cells import printable


def _step(step: Step) -> str:
    # Indented, a command is a block of code whatever characters it has.
    command = textwrap.indent(printable(step.command or ""), "      ")
    return "\n\n".join(filter(None, (f"- {plain(' '.join(step.text.split()))}", command)))


def _titled(title: str, text: str) -> list[str]:
    return [f"### {plain(title)}", text] if text else []


def render_markdown(result: Result) -> str:
    parts = [f"**{plain(sentence(result))}**" if result.model else "**No verdict.**"]
    parts.append(bullets(result.error or ""))
    if result.model:
        parts += [markdown_table(result_early(length_rows(result))), *map(plain, legend(result))]
        parts += _titled("What to do next", "\n\n".join(map(_step, next_steps(result))))
        parts += _titled(changes_title(result), bullets("\n".join(result.verdict.baseline_changes)))
        parts += _titled("Headroom", markdown_table(headroom_rows(result)))
        for title, blocks in by_title(result, Depth.MARKDOWN).items():
            parts += _titled(title, as_markdown(blocks))
        parts += _titled("Notes", bullets("\n".join(filter(None, (footnotes(result), heading(result))))))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_bench_markdown(bench: BenchResult, results: Mapping[str, Result]) -> str:
    parts = [
        f"**{plain(bench_sentence(bench))}**",
        markdown_table(result_early(job_rows(bench))),
        bullets("\n".join([*problems(bench), *job_notes(results)])),
        "Since the last bench:",
        bullets("\n".join(since_last_time(bench))),
        plain(f"Bench {bench.bench_id} of the suite {bench.suite}."),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
