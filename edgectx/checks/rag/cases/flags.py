"""A case's fields from the command line, where each flag is one item."""

from edgectx.checks.rag.cases.cells import any_of
from edgectx.checks.rag.flags import CaseFields
from edgectx.core.sample_data import Json
from edgectx.util.textflags import check_text_flags

_REPEATED = {"keyword": "keywords", "source": "sources", "point": "points", "chunk": "chunks", "tag": "tags"}


def fields_of(flags: CaseFields) -> Json:
    """Only those that were given. One that was given empty comes back empty."""
    check_text_flags(flags)
    fields = {name: getattr(flags, name) for name in ("expect", "reference", "ability")}
    fields = {name: value for name, value in fields.items() if value is not None}
    for flag, name in _REPEATED.items():
        if given := getattr(flags, flag):
            items = [item for item in given if item.strip()]
            fields[name] = list(map(any_of, items)) if flag == "keyword" else items
    if flags.quote:
        fields["chunks"] = [*fields.get("chunks", ()), *({"quote": q} for q in flags.quote if q.strip())]
    return fields
