"""What one group of tasks still has to ask at one length: in what order, and of which machine."""

from dataclasses import replace

from edgectx.checks.questions.early_stop import settled, surely_needed
from edgectx.checks.questions.group_score import GroupScore, Place
from edgectx.checks.questions.kinds import QUESTION, QUESTION_CONTROL, QuestionData
from edgectx.core.kinds import Kind
from edgectx.core.requests import Probe
from edgectx.util.seeded import golden_step

# In the plan's notes, by task: the order of its first round, where that lets more be read only once.
ORDER = "question_order"


def _probes(score: GroupScore, kind: Kind[QuestionData], places: list[Place]) -> list[Probe]:
    group, orders = score.group, score.index.plan.notes.get(ORDER, {})
    # Cases and data sets are drawn from all over their file. A task keeps its own order, which spans the
    # depths. qa_1 has depths too, though a gate holds it against no control.
    in_order = group.relative or group.name == "qa_1"
    probes = []
    for part in group.parts:
        length = part.control_length if kind.control else score.length
        rank = {number: at for at, number in enumerate(orders.get(part.name, ()))}
        for _, n in sorted((rank.get(n, n), n) for task, n in places if task == part.name):
            assert length
            turn = None if n >= part.count else n / part.count if in_order else golden_step(n)
            label = f"{part.name}, question {n + 1}"
            probes.append(Probe(kind, part.target(length, n), (part.name, n), group.name, label, turn))
    return probes


def pending(score: GroupScore) -> list[Probe]:
    if score.death_of_the_controls() or settled(score):
        return []
    controls = score.of_controls.route(_probes(score, QUESTION_CONTROL, score.unasked_controls))
    questions = score.of_questions.route(_probes(score, QUESTION, score.unasked))
    # Under a budget the search looks again after each question anyway.
    if score.of_questions.why_not and not score.index.settings.budget:
        done = sum(len(sheet.asked) for sheet in score.wanted)
        needed = questions[: surely_needed(score, [probe.args for probe in questions])]
        questions = [replace(p, place=(done + at, done + len(questions))) for at, p in enumerate(needed)]
    return controls + questions
