"""GSES for code review, where a checklist of practices stands in for the reference.

Three practices are read off Python's syntax tree. Any other is settled by its wordings, or by an endpoint.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from edgectx.checks.questions.reply import without_thinking
from edgectx.checks.rag.grading.gses import Gses, Point, verdict_on
from edgectx.checks.rag.grading.judge import Finding, Judge
from edgectx.checks.rag.grading.text import normalised
from edgectx.core.samples import Unmeasured

_BLOCK = re.compile(r"```[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
# Sentences, with none of the marks of any code.
_PROSE = re.compile(r"[^`(){}\[\];=]*\w[.!?。！？]\s*")
_OPENS = (
    "open",
    "fdopen",
    "urlopen",
    "Serial",
    "serial_for_url",
    "SMBus",
    "socket",
    "connect",
    "create_connection",
)
_USES = ("read", "write", "recv", "send", "execute")
Judged = tuple[Finding, str | None]


def _name(call: ast.AST) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", ""))) if isinstance(call, ast.Call) else ""


def _inside(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    return (each for node in nodes for each in ast.walk(node))


class _Code:
    def __init__(self, source: str) -> None:
        self.nodes = list(ast.walk(ast.parse(source)))
        self.variables: dict[ast.AST, str] = {
            node.value: ast.unparse(node.targets[0]) for node in self.nodes if isinstance(node, ast.Assign)
        }
        self._calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        calls: list[ast.AST] = [node for node in self._calls if _name(node) in _OPENS]
        held = {self.variables.get(call) for call in calls}
        # `sock.connect(...)` on a socket that was just made opens nothing more.
        self.opened = [
            call for call in calls if ast.unparse(call).partition(f".{_name(call)}(")[0] not in held
        ]
        self.used = [node for node in self.nodes if _name(node).startswith(_USES)]
        self.tries = [node for node in self.nodes if isinstance(node, ast.Try)]

    def is_managed(self, call: ast.AST) -> bool:
        entered = [node.context_expr for node in self.nodes if isinstance(node, ast.withitem)]
        wrappers = [node for node in entered if _name(node) == "closing"]
        wrappers += [node for node in self._calls if _name(node) == "enter_context"]
        entered += [each for node in wrappers if isinstance(node, ast.Call) for each in node.args]
        return call in entered or self.variables.get(call, "") in map(ast.unparse, entered)

    def is_closed(self, call: ast.AST) -> bool:
        """On every path: a close that an error would skip does not count."""
        finals = _inside([statement for node in self.tries for statement in node.finalbody])
        closes = {ast.unparse(node) for node in finals if _name(node) == "close"}
        return self.is_managed(call) or f"{self.variables.get(call)}.close()" in closes

    def is_guarded(self, call: ast.AST) -> bool:
        """A handler that only passes hides the error."""
        return any(
            call in _inside(node.body) and not all(isinstance(line, ast.Pass) for line in handler.body)
            for node in self.tries
            for handler in node.handlers
        )


@dataclass(frozen=True)
class _Practice:
    names: str
    is_kept: Callable[[_Code, ast.AST], bool]
    defect: str
    remedy: str
    covers_use: bool = False

    def judge(self, code: _Code) -> Judged | None:
        if not (calls := code.opened + (code.used if self.covers_use else [])):
            return None
        for call in calls:
            if not self.is_kept(code, call):
                written = ast.unparse(call)
                remedy = self.remedy.format(name=code.variables.get(call, "resource"), call=written)
                return Finding("missing", None, f"{written} {self.defect}", "syntax"), remedy
        return Finding("stated", ast.unparse(calls[0]), "the code follows it", "syntax"), None


_PRACTICES = (
    _Practice(
        r"explicit(?:ly)? clos(?:e|es|ing)|clos(?:e|es|ing)(?: the \w+(?: port)?)?(?: explicitly)?"
        r"|显式关闭\w{0,4}",
        _Code.is_closed,
        "is not closed on every path",
        "Close it in a finally clause:\n{name} = {call}\ntry:\n    ...\nfinally:\n    {name}.close()",
    ),
    _Practice(
        r"(?:error|exception) handling|handl(?:e|es|ing)(?: of)?(?: runtime| i/o)? (?:errors|exceptions)"
        r"|(?:异常|错误)处理",
        _Code.is_guarded,
        "may fail, and nothing handles that",
        "Catch the I/O error, and raise it again with context:\ntry:\n    {name} = {call}\n    ...\n"
        'except OSError as error:\n    raise RuntimeError("what was being done") from error',
        covers_use=True,
    ),
    _Practice(
        r"(?:uses? (?:of )?)?(?:an? )?(?:context manager|with statement)|(?:使用)?上下文管理器",
        _Code.is_managed,
        "is not in a with statement",
        "Open it in a with statement:\nwith {call} as {name}:\n    ...",
    ),
)


def code_in(answer: str) -> str:
    answer = without_thinking(answer)
    return "\n".join(map(textwrap.dedent, _BLOCK.findall(answer) or [answer]))


def _parsed(source: str) -> _Code | None:
    try:
        return _Code(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def observed(answer: str) -> list[str]:
    """What the code does with a resource: open, read, write, close."""
    if (code := _parsed(code_in(answer))) is None:
        return []
    uses = {use for call in code.used for use in _USES if _name(call).startswith(use)}
    closes = any(_name(node) == "close" for node in code.nodes) or any(map(code.is_managed, code.opened))
    return [*["open"] * bool(code.opened), *sorted(uses), *["close"] * closes]


def _by_rule(source: str, code: _Code | None, point: Point) -> Judged | None:
    # Written out again from its tree, the code has no comments to pass for it.
    text = ast.unparse(code.nodes[0]) if code else source
    for wording in (*point.contradictions, *point.wordings):
        if re.search(rf"(?<!\w){re.escape(wording)}" if wording[0].isalnum() else re.escape(wording), text):
            if wording in point.contradictions:
                return Finding("contradicted", wording, "the checklist forbids it", "wording"), None
            return Finding("stated", wording, "the checklist asks for it", "wording"), None
    if point.wordings:
        return Finding("missing", None, "it has none of the wordings", "wording"), f"Use {point.wordings[0]}"
    if point.contradictions and _PROSE.fullmatch(source):
        return Finding("missing", None, "the answer holds no code", "wording"), None
    if point.contradictions:
        return Finding("stated", None, "it has nothing that the checklist forbids", "wording"), None
    name = normalised(point.statement).rstrip(".。")
    practice = next((each for each in _PRACTICES if re.fullmatch(each.names, name)), None)
    return practice.judge(code) if practice and code else None


def review_code(question: str, answer: str, checklist: Sequence[Point], judge: Judge) -> Gses | Unmeasured:
    if not checklist:
        return Unmeasured("the checklist is empty")
    source = code_in(answer)
    if not source.strip():
        absent = Finding("missing", None, "the answer is empty", "rules")
        return Gses(tuple(verdict_on(point, at, absent) for at, point in enumerate(checklist, 1)), False)
    code = _parsed(source)
    found = {point: judged for point in checklist if (judged := _by_rule(source, code, point))}
    if rest := [point for point in checklist if point not in found]:
        if judge.describe()["kind"] != "endpoint":
            return Unmeasured(
                f"rules can't check {rest[0].statement!r} here: give it wordings, or use an endpoint"
            )
        findings = judge.compare(question, source, [point.statement for point in rest])
        if isinstance(findings, Unmeasured):
            return findings
        found |= {point: (finding, None) for point, finding in zip(rest, findings, strict=True)}
    return Gses(
        tuple(verdict_on(point, at, *found[point]) for at, point in enumerate(checklist, 1)), bool(rest)
    )
