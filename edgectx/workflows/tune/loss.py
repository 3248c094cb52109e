"""What each candidate loses against the first model given, with a full cache, or against --reference."""

import os

from edgectx.checks.fidelity.file import FileReference
from edgectx.checks.fidelity.reference import HostReference
from edgectx.checks.fidelity.sources import is_for_fidelity, names_a_file, vocabulary_sha256
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime, Settings
from edgectx.model.facts import Model
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.options import TuneOptions
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.workflows.tune.space import Candidate, ModelChoice


def loss_in(result: Result) -> float | None:
    """At the longest length where it was measured."""
    return next((kl for row in reversed(result.lengths) if (kl := row.get("reference_kl")) is not None), None)


class Loss:
    """Settles before the board is touched whose loss can be measured, so that no search ends halfway."""

    def __init__(
        self,
        options: TuneOptions,
        settings: Settings,
        models: dict[ModelChoice, Model],
        progress: Progress,
        *,
        by_default: bool,
    ) -> None:
        """Unless `by_default`, it is measured only with --reference or --max-kl."""
        self._options, self._first, self._progress = options, next(iter(models)), progress
        first = models[self._first]
        self._reference = options.reference or (first.files[0].path if first.files else first.name)
        self._host: HostReference | None = None
        # Loss is scored on natural text, and Chinese prompts are generated unless a corpus is given.
        natural = settings.language != "zh" or bool(options.corpus)
        # A reference file holds the gate's prompts, and a probe has others.
        self.in_probes = natural and options.reference is None and settings.require is not None
        self._unmeasured: set[ModelChoice] = set()
        path = names_a_file(os.fspath(self._reference))
        if path and any(is_for_fidelity(FileReference(path), model) for model in models.values()):
            raise InputError(
                f"{path} is for the fidelity check, and holds for one cache type.",
                "For tune, make it with `edgectx reference --reference MODEL`.",
            )
        if options.reference:
            return
        if options.max_kl is None and not (settings.checks and by_default):
            self._unmeasured = set(models)
            return
        if other := next((model for model in models.values() if not model.is_gguf), None):
            raise InputError(
                f"{other.name} is no GGUF, so its loss can't be measured.", "Leave out --max-kl."
            )
        vocabularies = {key: vocabulary_sha256(GgufTokenizer(m.files[0].path)) for key, m in models.items()}
        self._host = HostReference(first, Runtime(), progress, with_floor=False)
        lack = self._host.too_large(settings.require or settings.lengths[0])
        for choice in models:
            if not (natural or options.prompt):
                self._leave_out(choice, "the filler is generated, not natural text", progress)
            elif vocabularies[choice] != vocabularies[self._first]:
                self._leave_out(choice, f"{first.name} has another vocabulary", progress)
            elif lack:
                self._leave_out(choice, lack, progress)

    def _leave_out(self, choice: ModelChoice, reason: str, progress: Progress) -> None:
        message = f"loss of {choice.name} can't be measured: {reason}."
        if self._options.max_kl is not None:
            raise InputError(f"the {message}", "Change that, or leave out --max-kl.")
        progress.note(f"The {message}")
        self._unmeasured.add(choice)

    def flags(self, candidate: Candidate, length: int) -> Json:
        lossless = candidate.model == self._first and candidate.cache in ("f16", "f32")
        if self._options.reference is None and (lossless or candidate.model in self._unmeasured):
            return {"max_kl": None}
        # With --max-kl the run itself reports this, as an error.
        if self._options.max_kl is None and self._host and (lack := self._host.too_large(length)):
            self._progress.note(f"The loss at {length} tokens can't be measured: {lack}.")
            return {"max_kl": None}
        return {"reference": self._reference, "max_kl": self._options.max_kl}
