"""The samples of questions: those that the board answered, and those that another machine did."""

from typing import NotRequired

from edgectx.core.kinds import Kind, Work
from edgectx.core.sample_data import Json, StepData


class QuestionData(StepData):
    id: str
    # What grading needed, such as the expected answers.
    key: Json
    answer: str
    # Whether the answer was still going when its room ran out.
    cut: bool
    # The score from 0 to 1, or else why there is none.
    score: NotRequired[float]
    unscored: NotRequired[str]
    grading: Json
    # Of the board's repeat of a question: how it differs from the other machine's answer, or None.
    disagreement: NotRequired[str | None]
    # Of another machine's answer: the tokens of its prompt and its room, and how many it evaluated.
    size: NotRequired[int]
    host_evaluated: NotRequired[int]
    # In place of that answer, why the question is left to the board.
    declined: NotRequired[str]


QUESTION = Kind[QuestionData]("question", "asking questions", follow_up=True, purpose="a question")
QUESTION_CONTROL = Kind[QuestionData](
    "question_control", "asking the questions' controls", control=True, follow_up=True, purpose="its control"
)
_IN_ITS_PLACE = "in the board's place"
HOST_QUESTION = Kind[QuestionData](
    "host_question", f"answering questions {_IN_ITS_PLACE}", Work.ELSEWHERE, follow_up=True
)
HOST_CONTROL = Kind[QuestionData](
    "host_control", f"answering the controls {_IN_ITS_PLACE}", Work.ELSEWHERE, control=True, follow_up=True
)
ON_THE_HOST = {QUESTION: HOST_QUESTION, QUESTION_CONTROL: HOST_CONTROL}
