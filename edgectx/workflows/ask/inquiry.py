"""One question, followed from its candidates to its checks."""

import os
from dataclasses import dataclass, fields, replace

from edgectx.checks.rag.cases.case import Case, make_case
from edgectx.checks.rag.cases.files import find_case, locate, read_cases
from edgectx.checks.rag.cases.flags import fields_of
from edgectx.checks.rag.document_index import DocumentIndex
from edgectx.checks.rag.tasks import Indexed
from edgectx.options import Options
from edgectx.run.request import make_request
from edgectx.run.session import execute
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.textflags import check_text
from edgectx.workflows.ask.options import AskOptions
from edgectx.workflows.ask.text import Inquiry

_DEFAULT_LENGTH = "2k"


@dataclass(frozen=True, kw_only=True)
class _IndexedRun(Options, Indexed):
    pass


def _case(options: AskOptions, question: str | None, listed: list[Case]) -> Case:
    """The flags' labels go over those of the case that is named."""
    named = [options.case] if isinstance(options.case, str) else options.case
    if bool(question) + len(named) != 1 or (named and not listed):
        raise InputError("ask takes one question.", "Type it, or name it with --cases FILE --case ID.")
    check_text("QUESTION", question or "")
    own = find_case(listed, named[0]).fields() if named else {"id": "ask", "question": question}
    return make_case(own | fields_of(options), "the question")


def ask(options: AskOptions, question: str | None, progress: Progress) -> Inquiry:
    """Without a model it stops at the candidates. With one it is a run of that one case, and is stored."""
    located = locate(os.fspath(options.cases), options.language) if options.cases else None
    case = _case(options, question or options.question, read_cases(located.path) if located else [])
    if located and not (options.docs or options.traces):
        options = replace(options, docs=located.docs)
    library = DocumentIndex(options, [case], None, progress)
    inquiry = Inquiry(case, library.search(case), library.facts(case), library.settings.top_k)
    if not options.model:
        return inquiry
    of_a_run = _IndexedRun(
        **{each.name: getattr(options, each.name) for each in fields(Options)}, library=library
    )
    only_the_case = replace(
        of_a_run, cases=case.id, case=(case.id,), question=None, reference=None, checks="none"
    )
    lengths = options.lengths or _DEFAULT_LENGTH
    request = make_request(replace(only_the_case, lengths=lengths, no_refine=True))
    return replace(inquiry, result=execute(request, progress))
