from edgectx.cli.flags import JsonFlag, VerboseFlag, takes
from edgectx.cli.measuring import measure_and_report
from edgectx.cli.reports import HtmlFlag, JunitFlag, MarkdownFlag, ReportFiles
from edgectx.options import GateOptions


@takes(GateOptions)
def gate(
    options: GateOptions,
    junit: JunitFlag = None,
    markdown: MarkdownFlag = None,
    html: HtmlFlag = None,
    as_json: JsonFlag = False,
    verbose: VerboseFlag = False,
) -> None:
    measure_and_report(options, ReportFiles(junit, markdown, html), as_json, verbose)
