import json

import pytest

from edgectx.checks.rag.flags import CaseOptions
from edgectx.checks.rag.tasks import open_case_tasks
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.template import ChatTemplate
from tests.support.tiny import CHATML

DOCUMENTS = {
    "pump.md": "The pump stops at 70 degrees.",
    "fan.md": "The fan turns clockwise, and draws 170 watts.",
    "lamp.md": "The lamp is amber.",
}


@pytest.fixture(scope="session")
def template(tiny):
    tokenizer = GgufTokenizer(tiny)
    return ChatTemplate(chat_frame(CHATML, tokenizer), tokenizer)


@pytest.fixture
def exams(tmp_path, template):
    """By name, over the documents, or over traces where there are any."""

    def write_lines(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    def open_them(*cases, documents=DOCUMENTS, traces=None, **options):
        (docs := tmp_path / f"docs{len(list(tmp_path.iterdir()))}").mkdir()
        for name, text in documents.items():
            (docs / name).write_text(text)
        evidence = {"traces": write_lines("traces.jsonl", traces)} if traces else {"docs": docs}
        options = CaseOptions(
            cases=write_lines("cases.jsonl", cases), **evidence, **{"judge": "rules"} | options
        )
        return {exam.name: exam for exam in open_case_tasks(options, template)}

    return open_them
