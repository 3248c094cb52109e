"""`--checks ruler` at 2k and 4k with `--answer-on host`, against the board alone.

The model is a generated one. The figure is a ratio of tokens, which the weights do not change, and the real
model would read a quarter of a million tokens. Random weights fail every control, so a floor of nothing has
all thirteen tasks asked. Their scores say little, so the answers themselves are compared too.
"""

import tempfile
from pathlib import Path

from tests.support.cli import run
from tests.support.sshd import SshServer
from tests.support.tiny import write_tiny


def _answers(outcome):
    exams = ((length, *exam) for length, row in outcome.rows.items() for exam in row["exams"].items())
    return {
        (length, name, each["id"]): each["answer"] for length, name, exam in exams for each in exam["each"]
    }


def answer_on():
    with tempfile.TemporaryDirectory() as scratch:
        model = write_tiny(Path(scratch, "tiny.gguf"))
        # The board must be another machine than the host, or there is no fidelity to measure.
        board = SshServer("openssh", Path(scratch)).start()
        try:
            flags = (*board.flags(), "--checks", "ruler", "--min-task-score", "0", "--threads", "1")
            alone = run(model, "2k,4k", *flags)
            shared = run(model, "2k,4k", *flags, "--answer-on", "host")
        finally:
            board.stop()
    tokens = [each.json["cost"]["prefill_tokens"] for each in (alone, shared)]
    yield "the board's tokens for ruler, alone", tokens[0], None
    yield "the board's tokens for ruler, with --answer-on host", tokens[1], None
    yield "--answer-on host over the board alone", tokens[1] / tokens[0], 0.1
    verdicts = {(v["max_context"], v["at_least"], *v["limited_by"]) for v in (alone.verdict, shared.verdict)}
    yield "other verdicts with --answer-on host", len(verdicts) - 1, 0
    ours, theirs = _answers(alone), _answers(shared)
    yield f"other answers with --answer-on host, of {len(ours)}", len(ours.items() - theirs.items()), 0
