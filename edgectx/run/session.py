"""Starts or resumes a run, sees it through, and leaves the board and the store in order."""

import contextlib
import hashlib
import time
import uuid
from dataclasses import asdict, replace

from edgectx.board.board import Board
from edgectx.board.profile import LOCAL
from edgectx.board.shell_board import ShellBoard
from edgectx.core.kinds import LOAD
from edgectx.core.requests import Span
from edgectx.core.results import Result, Status
from edgectx.core.run import Run, model_hashes
from edgectx.core.sample_data import Json
from edgectx.energy.meter import PowerMeter
from edgectx.engines.registry import ENGINES, engine_for
from edgectx.metrics.energy import MAX_ENERGY
from edgectx.run.baseline import held_against, require_alike, require_same_kind_of_board
from edgectx.run.firmware import require_firmware
from edgectx.run.ledger import Ledger
from edgectx.run.origin import origin_of
from edgectx.run.prepare import PreparedRun, prepare_run
from edgectx.run.reporter import ProgressReporter
from edgectx.run.request import RunRequest
from edgectx.run.runner import Runner
from edgectx.run.sameness import require_same
from edgectx.search.verdict import derive
from edgectx.store.records import new_id, timestamp
from edgectx.store.store import Store, open_store
from edgectx.util.errors import BoardError, EdgectxError, InputError, LinkLostError
from edgectx.util.paths import data_dir
from edgectx.util.progress import Progress
from edgectx.util.units import format_wait
from edgectx.util.version import __version__


class Cancelled(KeyboardInterrupt):
    """An interrupt, after the board's job was stopped and the finished samples were kept."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def new_run(request: RunRequest, prepared: PreparedRun) -> Run:
    profile = request.board.profile
    # These change the result, and their commands may hold secrets.
    hooks = profile.hooks.model_dump(include={"before", "load"}, exclude_none=True)
    hooks |= engine_for(profile).described(profile)
    hooks_sha256 = {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in hooks.items()}
    return Run(
        run_id=request.run_id or new_id(),
        job_key=uuid.uuid4().hex[:16],
        started_at=timestamp(),
        edgectx_version=__version__,
        settings=request.settings,
        plan=prepared.plan,
        model=prepared.describe_model(),
        prompts=prepared.describe_prompts(),
        board={"name": request.board.name, "address": profile.address, "hooks_sha256": hooks_sha256},
        **origin_of(request, prepared.model),
    )


def _as_asked(run: Run) -> Json:
    return {
        "": run.settings.model_dump(mode="json"),
        "the model's hash": model_hashes(run.model),
        "the prompts' hash": run.prompts["sha256"],
        "the check": run.prompts.get("exams", {}),
        "--answer-on": run.plan.notes.get("answer_on", {}).get("name"),
        "the baseline": run.plan.baseline and asdict(run.plan.baseline),
        "the board": run.board["address"],
        "the hash of the hook": run.board["hooks_sha256"],
    }


def _questions_to_spare(run: Run) -> list[Span]:
    """The prompts that --answer-on would take off the board, as far as can be known beforehand."""
    can_show_fidelity = "fidelity" not in run.plan.impossible and run.board["address"] != LOCAL
    if "answer_on" in run.plan.notes or not can_show_fidelity:
        return []
    parts = {part.name: part for group in run.plan.exams for part in group.parts}.values()
    lengths = [target.length for target in run.plan.targets]
    return [(0, n) for part in parts for n in (part.control_length, *lengths) if n for _ in range(part.count)]


class _Session:
    def __init__(
        self, store: Store, run: Run, board: Board, prepared: PreparedRun, baseline: Result | None
    ) -> None:
        self._store, self._run, self._board = store, run, board
        self._prepared, self._baseline, self._progress = prepared, baseline, board.progress
        self._engine = ENGINES[run.plan.engine].open(
            board, prepared.model, prepared.template, run.settings, run.plan
        )
        self._clock = time.monotonic()
        board.log_console_with(self._log_console)
        # Until the board is known to be the same, a stored run is left exactly as it was.
        self._owned = not run.runtime
        self._finished = not self._owned and run.status is Status.COMPLETED
        # Only a lost link leaves the job running, for the same command to pick up.
        self._job_goes_on = False

    def _log_console(self, line: bytes) -> None:
        path = data_dir("consoles") / f"{self._run.job_key}.log"
        self._run.board["console_log"] = str(path)
        with contextlib.suppress(OSError), path.open("ab") as log:
            log.write(line)

    def _note(self, message: str) -> None:
        if message not in self._run.notes:
            self._run.notes.append(message)
            self._progress.note(message)

    def _record(self, status: Status, error: str | None = None) -> Result:
        if not self._owned:
            return self._result(replace(self._run, status=status, error=error))
        now = time.monotonic()
        self._run.wall_s, self._clock = self._run.wall_s + now - self._clock, now
        self._run.status, self._run.error = status, error
        result = self._result(self._run)
        self._store.save(self._run, result)
        return result

    def _result(self, run: Run) -> Result:
        return derive(run, self._store.samples(run.run_id))

    def _identify(self) -> bool:
        """Checks the board and its runtime against the run's. True if the run's job is still running."""
        run, board, engine = self._run, self._board, self._engine
        self._progress.stage(f"Connecting to {board.name}")
        board.connect()
        facts = board.describe()
        require_firmware(board.name, facts["firmware"], run.settings.expect_firmware)
        if self._baseline:
            require_same_kind_of_board(self._baseline, facts["identity"], run.settings.allow_change)
        # A finished run is only printed, which another edgectx can do as well.
        agent = run.runtime["agent_sha256"] if self._finished else engine.code_sha256
        if run.runtime:
            now = facts | {"agent": agent}
            stored = run.board | {"agent": run.runtime["agent_sha256"]}
            names = ("identity", "firmware", "agent")
            require_same(
                run.run_id, {name: stored[name] for name in names}, {name: now[name] for name in names}
            )
        # A running job vouches for its runtime and model, and checking them again would disturb its timing.
        if board.attach(run.job_key, f"run {run.run_id}") and "staged" in run.board:
            engine.runtime, engine.staged = run.runtime, run.board["staged"]
            return True
        engine.describe_runtime()
        # After the job has taken the lock, so that nobody else's measurement loses its power.
        if run.settings.fresh_boot and not run.runtime:
            board.boot_afresh()
            engine.describe_runtime()
        runtime = engine.runtime | {"agent_sha256": agent}
        require_same(run.run_id, {"runtime": run.runtime or runtime}, {"runtime": runtime})
        run.board, run.runtime = board.describe() | run.board, runtime
        return False

    def _measure(self) -> Result:
        run = self._run
        self._record(Status.RUNNING)
        running = self._identify()
        if self._finished:
            loads = [s.data for s in self._store.samples(run.run_id) if s.kind is LOAD and not s.death]
            if loads:
                self._engine.confirm(loads[-1])
            self._progress.note(f"It was completed before, from {run.started_at}, and is not measured again.")
            return replace(self._result(run), replayed=True)
        self._owned = True
        if not self._board.profile.tried_on_hardware:
            self._note(f"The profile {self._board.name} has not yet been tried on hardware.")
        for warning in self._engine.warnings():
            self._note(warning)
        if not running:
            self._engine.stage()
        self._board.begin_measuring(already_begun=running)
        run.board |= {"model_path": self._engine.staged["model"], "staged": self._engine.staged}
        self._record(Status.RUNNING)
        ledger, known = Ledger(self._store, run.run_id), len(self._store.samples(run.run_id))
        reporter = ProgressReporter(self._progress, _questions_to_spare(run))
        with contextlib.closing(PowerMeter(self._board)) as meter:
            meter.begin(is_idle=not running, is_needed=bool(MAX_ENERGY.of(run.settings)))
            evidence = self._board.with_evidence
            Runner(run.settings, self._prepared, self._engine, ledger, reporter, meter, evidence).run()
        # It may have been stopped between its last sample and its end.
        replayed = 0 < known == len(self._store.samples(run.run_id))
        return replace(self._record(Status.COMPLETED), replayed=replayed)

    def see_through(self) -> Result:
        try:
            return self._measure()
        except KeyboardInterrupt as interrupt:
            raise Cancelled(self._record(Status.CANCELLED)) from interrupt
        except LinkLostError as error:
            self._job_goes_on = True
            resume = (
                f"\nTo go on, repeat the command with --run-id {self._run.run_id}"
                if self._run.runtime
                else ""
            )
            return self._record(Status.ERROR, f"{error}{resume}")
        except EdgectxError as error:
            result = self._record(Status.ERROR, str(error))
            if not isinstance(error, BoardError):
                raise
            return result
        finally:
            if not self._job_goes_on:
                self._board.finish()


def execute(request: RunRequest, progress: Progress) -> Result:
    with (
        contextlib.closing(request.board.board(progress)) as board,
        prepare_run(request, progress, board) as prepared,
    ):
        return _execute_on(board, request, prepared)


def _finished_before(run: Run) -> InputError:
    return InputError(
        f"the gate {run.run_id} was measured before ({run.started_at}), and says nothing of the board now.",
        f"See it with `edgectx show {run.run_id}`. To gate the board again, give another --run-id.",
    )


def _execute_on(board: Board, request: RunRequest, prepared: PreparedRun) -> Result:
    run = new_run(request, prepared)
    # A gate that measures nothing is refused, unless it is one of a series whose caller sees to that.
    must_measure = run.settings.require is not None and not request.in_a_series
    if request.baseline:
        require_alike(request.baseline, run, request.settings.allow_change)
        run.plan = held_against(request.baseline, run, prepared.workload)
        prepared = replace(prepared, plan=run.plan)
    with open_store() as store, store.claim(run.run_id):
        stored = store.find(run.run_id)
        # A run that never reached its board holds nothing, and its id is free for a corrected command.
        if stored and stored.runtime:
            require_same(run.run_id, _as_asked(stored), _as_asked(run))
            run = stored
            # It goes on by the rules that it began with. A gate that had no --run-id then may stop early.
            prepared = replace(prepared, plan=replace(prepared.plan, notes=run.plan.notes))
            if must_measure and run.status is Status.COMPLETED:
                raise _finished_before(run)
        elif stored:
            # Its job may have begun all the same, and would hold the board.
            run.job_key = stored.job_key
        lease = (
            f" Left without this host, its job on the board ends after {format_wait(board.timeouts.lease)}."
        )
        remote = isinstance(board, ShellBoard) and board.profile.address != "local"
        board.progress.note(f"Run {run.run_id}.{lease if remote else ''}")
        result = _Session(store, run, board, prepared, request.baseline).see_through()
    if must_measure and result.replayed:
        raise _finished_before(run)
    return result
