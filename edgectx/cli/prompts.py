import sys

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.workflows.offline.options import PromptOptions


@takes(PromptOptions)
def prompts(options: PromptOptions, as_json: JsonFlag = False) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.util.textflags import check_text_flags
        from edgectx.workflows.offline.prompts import write_prompts

        check_text_flags(options)
        with shown_progress() as progress:
            count = write_prompts(options, progress)
        if as_json:
            print_document({"path": str(options.out), "prompts": count})
        else:
            print(f"Prompts in {options.out}: {count}", file=sys.stderr)
