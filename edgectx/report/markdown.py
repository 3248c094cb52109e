"""A result as a Markdown summary, for a pipeline's page or a merge request."""

import re

from tabulate import tabulate

from edgectx.report.bench import bench_sentence, job_rows, problems, since_last_time
from edgectx.report.exams import benchmark_sentences, check_rows, curve_sentence
from edgectx.report.sentence import sentence
from edgectx.report.text import footnotes, heading, length_row, printable
from edgectx.results import Result
from edgectx.trends.bench import BenchResult


def _plain(text: str) -> str:
    """A board's name for its firmware stays text, and can't become a link, a tag or a column."""
    return re.sub(r"([\\`*_\[\]<>|#!~&@])", r"\\\1", printable(text).replace("\xa0", ""))


def _bullets(text: str) -> str:
    return "\n".join(f"- {_plain(line)}" for line in text.splitlines())


def _table(rows: list[dict[str, str]]) -> str:
    plain = [{name: " ".join(_plain(cell).split()) for name, cell in row.items()} for row in rows]
    return tabulate(plain, headers="keys", tablefmt="github", disable_numparse=True)


def render_markdown(result: Result) -> str:
    parts = [f"**{_plain(sentence(result))}**" if result.model else "**No verdict.**"]
    parts.append(_bullets(result.error or ""))
    if result.model:
        parts.append(_table([length_row(row, result.settings["checks"]) for row in result.lengths]))
        shared = any(row.prompt_tokens and not row.cold for row in result.lengths)
        parts.append(_plain("* Read off a shared pass.") if shared else "")
        parts.append(_table(rows) if (rows := check_rows(result)) else "")
        lines = (*benchmark_sentences(result), curve_sentence(result), footnotes(result), heading(result))
        parts.append(_bullets("\n".join(filter(None, lines))))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_bench_markdown(bench: BenchResult) -> str:
    parts = [
        f"**{_plain(bench_sentence(bench))}**",
        _table(job_rows(bench)),
        _bullets("\n".join(problems(bench))),
        "Since the last bench:",
        _bullets("\n".join(since_last_time(bench))),
        _plain(f"Bench {bench.bench_id} of the suite {bench.suite}."),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
