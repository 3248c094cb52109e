"""The product's own questions as exams: retrieve, pack each length, and grade the board's answers."""

from edgectx.rag.exams import open_exams

__all__ = ["open_exams"]
