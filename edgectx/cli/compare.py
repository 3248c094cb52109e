from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document


def compare(
    runs: Annotated[list[str], typer.Argument(metavar="RUN...", help="Two or more ids or exported files.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page with charts.")] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.report.blocks import as_text
        from edgectx.report.choices import choice_blocks, render_choices_page
        from edgectx.report.comparison import render_comparison
        from edgectx.util.cells import printable
        from edgectx.util.paths import user_path
        from edgectx.util.textfile import write_file
        from edgectx.workflows.compare import compare_runs

        found = compare_runs(runs)
        if html:
            write_file(user_path(html), render_choices_page(found).encode(errors="replace"))
        if as_json:
            print_document(found)
        else:
            in_detail = [render_comparison(found)] if len(runs) == 2 else []
            print("\n\n".join([*in_detail, printable(as_text(choice_blocks(found)))]))
