"""Keeps every board busy with one job at a time, until there are none left or it is told to stop."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from queue import Empty, SimpleQueue

from edgectx.core.results import Result, Status
from edgectx.options import Options
from edgectx.workflows.bench.worker import Worker

# A job's name, with a note of its progress or, at the end, its result.
News = tuple[str, str | Result]


class Rack:
    def __init__(self, queues: Mapping[str, Sequence[tuple[str, Options]]]) -> None:
        """`queues` holds each board's jobs, by name."""
        self._news: SimpleQueue[News | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._workers: set[Worker] = set()
        self._boards_at_work = len(queues)
        self.stopped = False
        for jobs in queues.values():
            threading.Thread(target=self._work_through, args=(jobs,), daemon=True).start()

    def _do(self, name: str, options: Options) -> Result | None:
        with self._lock:
            if self.stopped:
                return None
            try:
                self._workers.add(worker := Worker(options))
            except OSError as error:
                return Result(run_id=None, status=Status.ERROR, error=f"cannot start a process: {error}.")
        result = worker.finish(lambda note: self._news.put((name, note)))
        with self._lock:
            self._workers.remove(worker)
        return result

    def _work_through(self, jobs: Sequence[tuple[str, Options]]) -> None:
        try:
            for name, options in jobs:
                if result := self._do(name, options):
                    self._news.put((name, result))
        finally:
            self._news.put(None)

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            for worker in self._workers:
                worker.stop()

    def news(self, deadline: float) -> Iterator[News]:
        """Until every board is done. `deadline` is by the wall clock, which goes on while a host sleeps."""
        while self._boards_at_work:
            if time.time() >= deadline and not self.stopped:
                self.stop()
            try:
                item = self._news.get(timeout=0.25)
            except Empty:
                continue
            if item is None:
                self._boards_at_work -= 1
            else:
                yield item
