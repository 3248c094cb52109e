"""A result as a Markdown summary, for a pipeline's page or a merge request."""

from edgectx.core.blocks import Depth
from edgectx.core.results import Result
from edgectx.report.bench import bench_sentence, job_rows, problems, since_last_time
from edgectx.report.blocks import as_markdown, sections
from edgectx.report.markup import bullets, markdown_table, plain
from edgectx.report.notes import footnotes, heading
from edgectx.report.rows import any_shared, length_rows
from edgectx.report.sentence import sentence
from edgectx.store.bench import BenchResult


def render_markdown(result: Result) -> str:
    parts = [f"**{plain(sentence(result))}**" if result.model else "**No verdict.**"]
    parts.append(bullets(result.error or ""))
    if result.model:
        parts.append(markdown_table(length_rows(result)))
        parts.append(plain("* Read off a shared pass.") if any_shared(result) else "")
        parts += [as_markdown(section.blocks) for section in sections(result, Depth.MARKDOWN)]
        lines = (footnotes(result), heading(result))
        parts.append(bullets("\n".join(filter(None, lines))))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_bench_markdown(bench: BenchResult) -> str:
    parts = [
        f"**{plain(bench_sentence(bench))}**",
        markdown_table(job_rows(bench)),
        bullets("\n".join(problems(bench))),
        "Since the last bench:",
        bullets("\n".join(since_last_time(bench))),
        plain(f"Bench {bench.bench_id} of the suite {bench.suite}."),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
