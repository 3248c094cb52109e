"""Makes a reference file for a run's prompts. No board is touched."""

from dataclasses import replace
from pathlib import Path

from edgectx.checks.fidelity.file import write_reference
from edgectx.checks.fidelity.prober import DivergenceProber
from edgectx.checks.fidelity.reference import HostReference
from edgectx.checks.fidelity.sources import vocabulary_sha256
from edgectx.core.samples import Unmeasured
from edgectx.options import Options
from edgectx.run.prepare import prepare_run
from edgectx.run.request import make_request
from edgectx.util.errors import BoardError, InputError
from edgectx.util.progress import Progress
from edgectx.util.textfile import require_writable


def make_reference(options: Options, out: Path, progress: Progress) -> str:
    """Of `--reference` if that is given, and else of the model itself. Says what it wrote."""
    require_writable(out)
    request, name = make_request(options), "fidelity" if options.reference is None else "reference"
    # Of the other checks only the needles are in the prompts.
    checks = [check for check in request.settings.checks if check == "needle"] + ["fidelity"] * (
        name == "fidelity"
    )
    settings = request.settings.model_copy(update={"checks": tuple(checks), "tasks": ()})
    request = replace(request, settings=settings, options=replace(options, cases=None))
    with prepare_run(request, progress, for_another_machine=True) as prepared:
        prober = next((each for check, each in prepared.probers.items() if check.name == name), None)
        if name in prepared.plan.impossible:
            raise BoardError(f"no reference can be made: {prepared.plan.impossible[name]}.", "Change that.")
        if not (
            isinstance(prober, DivergenceProber) and isinstance(reference := prober.reference, HostReference)
        ):
            raise InputError("--reference is a reference file already.", "Give a model, or leave it out.")
        if prober.impossible:
            raise BoardError(f"no reference can be made: {prober.impossible.reason}.", "Use another machine.")
        targets = prober.every_target()
        jobs = [*prober.control_jobs(), *prober.jobs(targets)]
        jobs += list(map(prober.as_text, jobs))
        progress.stage(f"Reading {len(targets)} lengths with {reference.identity['name']}")
        reference.finish(jobs)
        readings = {}
        for job in jobs:
            if isinstance(reading := reference.reading(job), Unmeasured):
                raise BoardError(f"no reference can be made: {reading.reason}.", "Use a larger machine.")
            readings[job.key] = reading
        write_reference(out, reference.identity, vocabulary_sha256(prepared.template.tokenizer), readings)
    return f"Wrote {out}: {reference.identity['name']} at lengths up to {targets[-1].length}."
