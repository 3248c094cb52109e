import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from edgectx.checks.rag.flags import CaseFields, RetrievalOptions
from edgectx.cli.flags import JsonFlag, switch, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.errors import InputError
from edgectx.util.textflags import check_text

if TYPE_CHECKING:
    from edgectx.checks.rag.cases.files import Located

app = typer.Typer(no_args_is_help=True)

CaseFile = Annotated[str, typer.Argument(metavar="FILE", help="Cases in JSONL, CSV or YAML; or `starter`.")]
OwnFile = Annotated[Path, typer.Argument(metavar="FILE", help="Cases in JSONL, CSV or YAML.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]
Force = Annotated[bool, switch("--force", "Replace that file, if there is one.")]


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def _located(file: str) -> "Located":
    from edgectx.checks.rag.cases.files import locate

    return locate(file)


def _keep_what_is_there(out: Path, force: bool) -> None:
    if out.is_file() and not force:
        raise InputError(f"{out} exists.", "Choose another --out, or add --force.")


@app.command("add")
@takes(CaseFields)
def add(
    fields: CaseFields,
    file: OwnFile,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="What to ask.")],
    case_id: Annotated[str | None, _option("ID", "Default: made from the question.", "--id")] = None,
) -> None:
    """Add a case to a file, which is made if need be, and print its id."""
    with exit_codes():
        from edgectx.checks.rag.cases.editing import add_case
        from edgectx.checks.rag.cases.flags import fields_of

        check_text("QUESTION", question)
        print(add_case(file, {"id": case_id, "question": question} | fields_of(fields)).id)


@app.command("edit")
@takes(CaseFields)
def edit(
    fields: CaseFields,
    file: OwnFile,
    case_id: Annotated[str, typer.Argument(metavar="ID", help="The case to change.")],
    question: Annotated[str | None, _option("TEXT", "What to ask.")] = None,
    remove: Annotated[bool, switch("--remove", "Take the whole case out.")] = False,
) -> None:
    """Replace the fields that are given. An empty value takes a field away."""
    with exit_codes():
        from edgectx.checks.rag.cases.editing import edit_case
        from edgectx.checks.rag.cases.flags import fields_of

        check_text("--question", question or "")
        changes = fields_of(fields) | ({} if question is None else {"question": question})
        if bool(changes) == remove:
            raise InputError(
                "give either the fields to change, or --remove.", "See `edgectx cases edit --help`."
            )
        edit_case(file, case_id, changes or None)


@app.command("list")
def list_(file: CaseFile, as_json: JsonFlag = False) -> None:
    """List the cases of a file."""
    with exit_codes(as_json):
        from edgectx.checks.rag.cases.files import read_cases
        from edgectx.checks.rag.report.listing import list_text

        cases = read_cases(_located(file).path)
        if as_json:
            print_document({"cases": [{"expect": case.expect} | case.fields() for case in cases]})
        else:
            print(list_text(cases))


@app.command("check")
@takes(RetrievalOptions)
def check(options: RetrievalOptions, file: CaseFile, as_json: JsonFlag = False) -> None:
    """Check the cases against their documents, and score retrieval. It needs no model and no board."""
    with exit_codes(as_json):
        from edgectx.checks.rag.review import review_cases
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.offline.review import review_json, review_text

        with shown_progress() as progress:
            review = review_cases(_located(file), options, progress)
        if as_json:
            print_document(review_json(review))
        else:
            print(review_text(review))
    raise typer.Exit(int(any(remark.fault for remark in review.remarks)))


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A file of RGB, or a folder of BEIR.")],
    kind: Annotated[str, _option("rgb|beir", "What the source is.", "--format")],
    out: Out,
    noise: Annotated[float | None, _option("SHARE", "RGB: of its passages. 1 makes cases to refuse.")] = None,
    passages: Annotated[int | None, _option("N", "RGB: for each case. Default: all; 5 with --noise.")] = None,
    counterfactual: Annotated[bool, switch("--counterfactual", "RGB: take the altered passages.")] = False,
    split: Annotated[str | None, _option("NAME", "BEIR: which qrels. Default: test.")] = None,
    force: Force = False,
) -> None:
    """Make a case file from a public data set."""
    with exit_codes():
        from edgectx.checks.rag.cases.beir import import_beir
        from edgectx.checks.rag.cases.files import write_cases
        from edgectx.checks.rag.cases.rgb import Mix, import_rgb

        _keep_what_is_there(out, force)
        mix, hint = Mix(noise, passages, counterfactual), ""
        if kind.lower() == "rgb" and not split:
            cases = import_rgb(source, mix)
        elif kind.lower() == "beir" and mix == Mix():
            cases, hint = import_beir(source, split or "test"), f" Give --docs {source / 'corpus.jsonl'}"
        else:
            raise InputError(
                f"--format {kind} is not known, or does not go with these flags.",
                "rgb takes --noise, --passages and --counterfactual; beir takes --split.",
            )
        write_cases(out, cases)
        print(f"Cases in {out}: {len(cases)}.{hint}", file=sys.stderr)


@app.command("export")
@takes(RetrievalOptions)
def export(
    options: RetrievalOptions,
    file: CaseFile,
    out: Out,
    kind: Annotated[
        str | None, _option("ragas", "Default: cases, as --out's ending says.", "--format")
    ] = None,
    run: Annotated[str | None, _option("RUN", "For ragas: add this run's contexts and answers.")] = None,
    length: Annotated[str | None, _option("LENGTH", "Of that run. Default: its longest.")] = None,
    force: Force = False,
) -> None:
    """Write the cases in another format, or as a data set for ragas."""
    with exit_codes():
        from edgectx.checks.rag.cases.files import read_cases, write_cases
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.offline.ragas import export_ragas

        _keep_what_is_there(out, force)
        if (kind or "").lower() == "ragas":
            with shown_progress() as progress:
                count = export_ragas(_located(file), options, out, run, length, progress)
        elif kind or run or length or options != RetrievalOptions():
            raise InputError("the one --format is ragas, and only it takes a run or documents.", "Give that.")
        else:
            write_cases(out, cases := read_cases(_located(file).path))
            count = len(cases)
        print(f"Cases in {out}: {count}.", file=sys.stderr)
