import dataclasses
from typing import Annotated

from edgectx.cli.flags import JsonFlag, RunArgument, VerboseFlag, switch
from edgectx.cli.output import exit_codes, print_bench, print_document, print_result


def show(
    run: RunArgument,
    as_json: JsonFlag = False,
    verbose: VerboseFlag = False,
    samples: Annotated[bool, switch("--samples", "Print the JSON with every raw sample.")] = False,
) -> None:
    with exit_codes(as_json or samples):
        from edgectx.store.records import find_bench, find_record, result_of

        if not samples and (bench := find_bench(run)):
            print_bench(bench, as_json)
            return
        result = result_of(record := find_record(run))
        if samples:
            print_document(result.to_json() | {"samples": list(map(dataclasses.asdict, record.samples))})
        else:
            print_result(result, as_json, verbose, None if run == "latest" else run)
