"""Lines an answer up with a key point, word by word."""

from difflib import SequenceMatcher

from edgectx.checks.rag.grading.clauses import is_fragment
from edgectx.checks.rag.grading.text import is_chinese
from edgectx.checks.rag.grading.words import content, segments, shared, terms


def is_bare(statement: str, question: str) -> bool:
    """True for a point such as "admin", which does not say what it is about."""
    return is_fragment(statement) and not shared(terms(question), statement)


def key_phrases(statement: str, question: str, answer: str) -> list[str]:
    """What a Chinese point adds to the question, if the answer has most of that word for word."""
    asked = shared(terms(statement), question)
    point = "".join("\0" if word in asked else word for word in segments(statement))

    def common(text: str) -> str:
        run = SequenceMatcher(None, text, answer, autojunk=False).find_longest_match()
        return text[run.a : run.a + run.size].strip("。，")

    # An answer often leaves out the 的 between two nouns.
    phrase = max(common(point), common(point.replace("的", "")), key=len)
    return [phrase] if len(content(phrase)) > max(1, len(content(point)) // 2) else []


def _edits(said: str, statement: str) -> list[tuple[str, str]]:
    """The point's words, run by run, each with what the answer has in their place."""
    cut = segments if is_chinese(statement) else lambda text: [f"{word} " for word in text.lower().split()]
    point, answer = (cut(text.rstrip("。.")) for text in (statement, said))
    runs = SequenceMatcher(None, point, answer, autojunk=False).get_opcodes()
    return [("".join(point[a:b]), "".join(answer[c:d])) for _, a, b, c, d in runs]


def _is_a_term(words: str) -> bool:
    """Several English words in the place of others are a paraphrase, which makes no sentence here."""
    return bool(content(words)) and len(words.split()) == 1


def in_the_words_of(said: str, statement: str) -> str:
    """The point, with each word that the answer has in the place of one of the point's.

    For "hold the volume key" that is "hold the volume key to pair". A model tells a synonym from another
    thing best in two sentences that differ in nothing else.
    """
    edits = _edits(said, statement)
    words = []
    for at, (own, other) in enumerate(edits):
        # A word stands in the same place if it is between two that match, or ends both and is as long.
        in_place = at > 0 and (at < len(edits) - 1 or len(own) == len(other))
        words.append(other if in_place and _is_a_term(own) and _is_a_term(other) else own)
    return "".join(words).strip() + statement[len(statement.rstrip("。.")) :]
