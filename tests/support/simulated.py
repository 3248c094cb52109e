"""A board on paper, for testing the search over many boards. The prompts and the runner are the real ones."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import SimpleNamespace

from edgectx.checks.registry import CheckFlags
from edgectx.core.kinds import PREFILL
from edgectx.core.results import Status
from edgectx.core.settings import Runtime
from edgectx.options import GateOptions, Options
from edgectx.run.baseline import held_against, require_alike
from edgectx.run.ledger import Ledger
from edgectx.run.prepare import prepare_run
from edgectx.run.reporter import ProgressReporter
from edgectx.run.request import make_request
from edgectx.run.runner import Runner
from edgectx.run.session import new_run
from edgectx.search.verdict import derive
from edgectx.store.export import Record, write_export
from edgectx.store.store import open_store
from edgectx.util.progress import Progress

MIB = 2**20
NEVER = 2**30
_NO_PART_IN_PROMPTS = {"limits": {}, "runtime": Runtime(), "budget": None, "exported": False}
_prepared = {}


def seconds(tokens):
    return tokens / 100 + (tokens / 1000) ** 2


def kv_bytes(length):
    return length * 2**15


def peak_bytes(length, tokens):
    return 500 * MIB + kv_bytes(length) + (20 * MIB + tokens * 2**13 if tokens else 0)


def _in_turn(values, turn):
    return values[max(0, min(turn, len(values) - 1))]


@dataclass
class Simulated:
    """Each bound is the shortest length at which that thing goes wrong."""

    alloc: int = NEVER
    oom: int = NEVER
    crash: int = NEVER
    swap: int = NEVER
    perplexity: int = NEVER
    needle: int = NEVER
    scoring_oom: int = NEVER
    crashes_loading: int = NEVER
    finds_needles: bool = True
    misses_every: int = NEVER
    extra_bytes: int = 0
    loss: float = 1.0
    dies_after_needles: int = NEVER
    # Of each prefill in turn; the last holds for the rest.
    slowdowns: tuple[float, ...] = (1.0,)
    # Of each answer in turn, likewise.
    decode_tps: tuple[float | None, ...] = (10.0,)
    # Of each pass in turn: the share of the engine's processors that another process takes.
    rivalry: tuple[float, ...] = (0.0,)
    # Each kind of step, with its length, that ends in this death the first time.
    dies_once: dict = field(default_factory=dict)
    mapped_bytes: int = 0
    # What the engine keeps of each question.
    leak_bytes: int = 0
    gpu_bytes: int = 0
    # The tokens of the answer to the timed prompt.
    says: tuple[int, ...] = ()
    # Raises KeyboardInterrupt at this step.
    stop_at: str = ""
    task: int = NEVER
    # Gives a question's answer, or its death, in place of the right one. It sees the item and the length.
    answers: object = None

    def _result(self, step, tokens, /, **result):
        if step.id == self.stop_at:
            raise KeyboardInterrupt
        self.asked.append(step.id)
        peak = peak_bytes(self.length, tokens) + self.extra_bytes + self.leaked
        conditions = {"available_before_bytes": 4096 * MIB, "supervisor_bytes": MIB, "elapsed_s": 1.0}
        conditions["lowest_available_bytes"] = 4096 * MIB - peak - self.gpu_bytes + self.mapped_bytes
        conditions["swap_bytes"] = 100 * MIB if tokens and self.length >= self.swap else 0
        share = _in_turn(self.rivalry, self.passes - 1)
        conditions["cpu"] = {"processors": 2, "elapsed_s": 10, "busy_s": 20, "engine_s": 20 * (1 - share)}
        conditions["cpu"] |= {"steal_s": 0, "excused_s": 0, "rival": "updater", "rival_s": 20 * share}
        memory = {"peak_bytes": peak, "file_backed_bytes": self.mapped_bytes}
        return {"memory": memory, "conditions": conditions, **result}

    def _death(self, kind):
        death = self.dies_once.pop((kind, self.length), None)
        return death and {"death": death, "detail": death}

    def load(self, step, context):
        self.length, self.leaked = context, 0
        if death := self._death("load"):
            return death
        if context == self.crashes_loading:
            return {"death": "crash", "detail": "crash"}
        if context >= self.alloc:
            return {"death": "alloc", "detail": "no room"}
        return self._result(step, 0, kv_bytes=kv_bytes(context), load_s=1.0, buffers={}, effective={})

    def recall(self, sample):
        pass

    def prefill(self, step, trial, shared):
        prompt, marks = trial.prompt, [len(other.prompt) for other in shared]
        if death := self._death("prefill"):
            return death
        for death in ("oom", "crash"):
            if self.length >= getattr(self, death):
                return {"death": death, "detail": death}
        limits, curve, stopped = (
            SimpleNamespace(**self.settings.limits),
            [[0, 0.0, peak_bytes(self.length, 0)]],
            None,
        )
        slowdown = _in_turn(self.slowdowns, self.passes)
        self.passes += 1
        for tokens in sorted({*range(512, len(prompt), 512), *marks, len(prompt)}):
            if limits.memory and curve[-1][2] > limits.memory:
                stopped = "memory"
            elif limits.ttft and curve[-1][1] > limits.ttft:
                stopped = "ttft"
            else:
                curve.append([tokens, seconds(tokens) * slowdown, peak_bytes(self.length, tokens)])
        return self._result(
            step, curve[-1][0], curve=curve, stopped=stopped, tokenize_s=0, evaluated=curve[-1][0]
        )

    def generate(self, step, trial):
        answer = {"tokens": list(self.says or [300] * 32), "ended_at": None, "finite": True}
        rate = _in_turn(self.decode_tps, self.passes - 1)
        return self._death("answer") or self._result(step, len(trial.prompt), **answer, decode_tps=rate)

    def ask(self, step, item, prompt):
        assert len(prompt) + item.answer_tokens <= self.length
        self.leaked += self.leak_bytes
        reply = self._death("question") or (self.answers(item, self.length) if self.answers else None)
        if isinstance(reply, dict):
            return reply
        if reply is None:
            reply = ", ".join(item.key["expected"]["answers"]) if self.length < self.task else "I forget"
        answer = self._result(step, 0, text=reply, ended_at=1, evaluated=len(prompt))
        return answer | {"conditions": answer["conditions"] | {"elapsed_s": seconds(len(prompt))}}

    def score(self, step, probe, anchor, rows):
        length, count = len(probe.prompt) + 16, len(probe.targets)
        if death := self._death("needle" if "needles" in probe.key else "perplexity" if probe.key else ""):
            return death
        if (length >= self.scoring_oom and rows > 2) or (
            probe.start and self.needles_asked >= self.dies_after_needles
        ):
            return {"death": "oom", "detail": "oom"}
        broken = (
            probe.start
            and probe.key
            and length >= (self.needle if "needles" in probe.key else self.perplexity)
        )
        broken = broken or ("needles" in probe.key and not self.finds_needles)
        scored = self._result(
            step, 0, logprobs=[-3.0 if broken else -self.loss] * count, best_logprobs=[-self.loss] * count
        )
        at = 0
        for needle in probe.key.get("needles", ()) if probe.start else ():
            self.needles_asked += 1
            size = sum(needle["groups"])
            if self.needles_asked % self.misses_every == 0:
                scored["logprobs"][at : at + size] = [-3.0] * size
            at += size
        del scored["memory"]
        return scored | {"evaluated": 0}

    def measure(self, model, run_id="", store_path=":memory:", **flags):
        given = {name: value for name, value in flags.items() if name != "export" or "require" in flags}
        request = make_request((GateOptions if "require" in flags else Options)(model=model, **given))
        self.needles_asked = self.leaked = 0
        self.settings, self.asked, self.passes = request.settings, [], 0
        prepared = _prepared_once(request)
        run = replace(new_run(request, prepared), run_id=run_id, status=Status.COMPLETED)
        if request.baseline:
            require_alike(request.baseline, run, request.settings.allow_change)
            run.plan = held_against(request.baseline, run, prepared.workload)
            prepared = replace(prepared, plan=run.plan)
        with open_store(store_path) as store:
            ledger = Ledger(store, run_id)
            Runner(request.settings, prepared, self, ledger, ProgressReporter(Progress())).run()
        self.samples = ledger.samples
        run.board["firmware"], result = "simulated", derive(run, ledger.samples)
        if "export" in flags:
            write_export(flags["export"], Record(replace(run, run_id="earlier"), ledger.samples), result)
        return result


def gate(board, model, **flags):
    return board.measure(model, **{"require": "4k", "board": "local", "max_ttft": "none", **flags})


def prefills(board):
    return [sample.target.length for sample in board.samples if sample.kind is PREFILL and sample.cold]


def _prepared_once(request):
    settings = request.settings.model_copy(update=_NO_PART_IN_PROMPTS)
    flags = [getattr(request.options, each.name) for each in fields(CheckFlags) if each.name != "budget"]
    if (key := repr((request.model, settings, flags))) not in _prepared:
        _prepared[key] = prepared = prepare_run(
            replace(request, settings=settings, baseline=None), Progress()
        )
        for prober in prepared.probers.values():
            for task in getattr(prober, "tasks", {}).values():
                task.item = cache(task.item)
    return _prepared[key]
