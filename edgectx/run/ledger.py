"""A run's samples in the order they were taken.

Resuming is replaying: the search is a pure function of the samples, so given the stored ones it retraces
its steps without the board, and arrives at the very step that the board may still be working on.
"""

from collections.abc import Callable
from typing import Any

from edgectx.core.kinds import Kind
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target
from edgectx.store.store import Store
from edgectx.util.errors import InputError


class Ledger:
    def __init__(self, store: Store, run_id: str) -> None:
        self._store, self._run_id = store, run_id
        self._stored = store.samples(run_id)
        self.samples: list[Sample] = []

    @property
    def next_step_id(self) -> str:
        return str(len(self.samples))

    @property
    def replaying(self) -> bool:
        return len(self.samples) < len(self._stored)

    def keep_text(self, sha256: str, text: str) -> None:
        self._store.add_text(sha256, text)

    def take(self, target: Target, kind: Kind[Any], allocated: int, measure: Callable[[], Json]) -> Sample:
        """The next sample: the stored one if there is one, or else a new one, stored at once."""
        if self.replaying:
            sample = self._stored[len(self.samples)]
            if (sample.target, sample.kind, sample.allocated) != (target, kind, allocated):
                raise InputError(
                    f"run {self._run_id} was begun by an edgectx that searched another way.",
                    "Start a new run, with another --run-id.",
                )
        else:
            attempt = 1 + sum((earlier.target, earlier.kind) == (target, kind) for earlier in self.samples)
            sample = Sample(target, kind, attempt, allocated, measure())
            self._store.add_sample(self._run_id, len(self.samples), sample)
        self.samples.append(sample)
        return sample
