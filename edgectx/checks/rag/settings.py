"""The options of retrieval and of asking, checked, and with their defaults."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.util.schema import Checked, Lowered, validate


class RetrievalSettings(Checked):
    candidates: int = Field(default=50, ge=1, le=5000)
    top_k: int = Field(default=5, ge=1, le=5000)
    chunk_size: int = Field(default=800, ge=50, le=100_000)
    chunk_overlap: int = Field(default=0, ge=0)
    hybrid: bool = False
    embedding_model: str | None = None
    rerank: bool = False
    rerank_model: str | None = None
    parents: bool = False

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.chunk_overlap > self.chunk_size // 2:
            raise ValueError("--chunk-overlap may be at most half of --chunk-size")
        if self.embedding_model and not self.hybrid:
            raise ValueError("--embedding-model needs --hybrid")
        if self.rerank_model and not self.rerank:
            raise ValueError("--rerank-model needs --rerank")
        return self


class AskingSettings(Checked):
    max_cases: int | None = Field(default=None, ge=1)
    case_answer_tokens: int = Field(default=128, ge=16, le=2**16)
    evidence_order: Annotated[Literal["best-first", "best-last", "shuffled"], Lowered] = "best-first"
    require_citations: bool = False
    without_documents: bool = False


Settings = TypeVar("Settings", RetrievalSettings, AskingSettings)


def checked(kind: type[Settings], options: RetrievalOptions) -> Settings:
    given = {name: value for name in kind.model_fields if (value := getattr(options, name)) is not None}
    return validate(kind, given, lambda at: "--" + at[0].replace("_", "-") if at else "the flags disagree")
