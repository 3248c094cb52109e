"""Splits a text into statements that each stand alone: its sentences, their steps, and their lists' items.

Where the grammar is in doubt a sentence is left whole, which grades as strictly and gives less part credit.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from edgectx.checks.rag.grading.numerals import NUMBER_WORD
from edgectx.checks.rag.grading.text import is_chinese, sentences
from edgectx.checks.rag.grading.words import is_only_yes_or_no, listed

_OPENING = re.compile(
    r"(?:if|when|whenever|unless|once|after|before|while|to|for|in|on|at|with|without|during|under|from|as|because"
    r"|according to|based on)\b[^,]*,\s+",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:(?:first|firstly|second|next|then|finally|lastly|also|afterwards|after that|however)\b,?\s+"
    r"|(?:yes|no)\s*[,:—-]\s+)+",
    re.IGNORECASE,
)
_WITHIN_A_NUMBER = rf"(?<=hundred) and (?:{NUMBER_WORD})\b"
_JOINT = re.compile(
    rf"(?!{_WITHIN_A_NUMBER})(,?\s+(?:and then|and|but|then|plus|as well as)\s+|,\s+)(?![^()]*\))"
)
# Splitting would change what these mean.
_BINDS = re.compile(
    r'\b(?:or|nor|between|if|unless|when|whether|because|which|who|that|except|only|respectively|together)\b|["“]'
)
_ZH_OPENING = re.compile(r"(?:如果|一旦|若|当|根据|由于|因为|只有|只要|除非)|.*(?:时|后|前|的话)$")
_ZH_FILLER = re.compile(r"^(?:首先|先|然后|接着|随后|最后|再|并且|并|而且|同时|但是|但)")
_ZH_LIST = re.compile(r"([^、]*(?:包括|包含|提供|支持|享有|享受|配有|附带|携带|需要|分为|有|是))([^、]+、.+)")
# A longer sentence has run away, and the patterns would take quadratic time over it.
_LONGEST_SPLIT = 1000
_END = " .!。！;；"


@dataclass(frozen=True)
class Clause:
    # As the text has it.
    span: str
    # With the subject, or the condition, that it shares with its neighbours.
    statement: str


def _inflected(word: str) -> bool:
    bases = (word[:-1], word[:-2], word[:-3], word[:-3] + "y")
    regular = word.endswith(("s", "ed")) and any(
        base in listed("verbs")
        and re.fullmatch(rf"{base.removesuffix('y')}(?:y?s|i?es|d|y?ed|ied|{base[-1]}ed)", word)
        for base in bases
    )
    return regular or word in listed("past")


def _verb_at(words: list[str]) -> int | None:
    """Where the verb follows its subject."""
    for at, (before, word) in enumerate(pairwise(words), 1):
        if word in listed("auxiliaries"):
            return at
        # A number may count what follows, or end a name: "version 3.2 adds".
        counts = before[0].isdigit() and (
            at != 2 or words[0] in listed("determiners") | listed("prepositions")
        )
        if counts or before in listed("determiners") | listed("prepositions") | {"of"}:
            continue
        plural = before.endswith("s") or before in listed("pronouns") | {"staff", "people", "children"}
        if word.endswith("ed") and set(words[at + 1 : at + 2]) & listed("determiners"):
            return at
        if (_inflected(word) or (plural and word in listed("verbs"))) and not (
            set(words[at + 1 : at + 2]) & listed("auxiliaries")
        ):
            return at
    return None


def _is_order(words: list[str]) -> bool:
    if words[0] in ("never", "always", "don't") or words[:2] == ["do", "not"]:
        return True
    closed = listed("determiners") | listed("prepositions") | listed("auxiliaries") | listed("pronouns")
    takes_object = (
        words[1:2] in (["the"], ["a"], ["your"]) and words[0] not in closed and not _inflected(words[0])
    )
    return takes_object or (words[0] in listed("verbs") and not set(words[1:3]) & listed("auxiliaries"))


def _list_stem(words: list[str], verb: int) -> int | None:
    """How many words the items of a list share: "the kit comes with"."""
    end = verb + 1
    while end < len(words) - 1 and words[end - 1] in listed("auxiliaries") | {"not", "be"}:
        linked = words[end + 1] in listed("prepositions") and words[end] not in listed("determiners")
        if not (linked or words[end] in listed("verbs") | {"not", "be"}):
            break
        end += 1
    if end < len(words) - 1 and words[end] in listed("prepositions") | {"of", "you"}:
        end += 1
    # In "sends a copy to the owner and the bank" there is no telling where the list begins.
    return None if end == len(words) or set(words[end:]) & listed("prepositions") else end


def _completed(head: str, piece: str) -> str | None:
    """The piece, with what it takes from the clause before it. None where that can't be told."""
    written, first, words = head.split(), head.lower().split(), piece.lower().split()
    own_verb = _verb_at(words)
    verb = 0 if _is_order(first) else _verb_at(first)
    if verb is None or words[0] in listed("prepositions") or words[0] == "not":
        return None
    if verb == 0 and _is_order(words):
        return piece
    subject = written[:verb]
    if words[0] in ("it", "they") and subject:
        return " ".join([*subject, *piece.split()[1:]])
    if subject and len(words) > 1:
        acts = words[0].endswith(("s", "ed")) and words[1] in listed("determiners")
        if acts or words[0] in listed("auxiliaries") or (_inflected(words[0]) and _agree(first[verb], words)):
            return " ".join([*subject, piece])
        if _is_order(words) and not _inflected(first[verb]) and first[verb] not in ("is", "are", "has"):
            return " ".join([*written[: verb + (first[verb] in listed("auxiliaries"))], piece])
    if own_verb and (own_verb < len(words) - 1 or words[0] in listed("determiners") | listed("pronouns")):
        return piece
    shared = _list_stem(first, verb)
    return None if shared is None else " ".join([*written[:shared], piece])


def _agree(verb: str, words: list[str]) -> bool:
    """After "gives", "paid charging" is a thing given, and "pays the toll" a second verb."""
    return words[0].endswith("s") == verb.endswith("s") or words[1] in listed("determiners") | listed(
        "prepositions"
    )


def _unfilled(text: str) -> str:
    return text[filler.end() :] if (filler := _FILLER.match(text)) else text


def _english(sentence: str) -> list[Clause]:
    sentence = _unfilled(sentence)
    opening = match[0] if (match := _OPENING.match(sentence)) else ""
    parts = _JOINT.split(rest := sentence[len(opening) :])
    pieces, joints = [_unfilled(piece).strip() for piece in parts[::2]], parts[1::2]
    whole = [Clause(sentence, sentence)]
    if not joints or not all(pieces) or _BINDS.search(rest):
        return whole
    bare = [words for piece in pieces if not (_verb_at(words := piece.lower().split()) or _is_order(words))]
    if joints[-1].strip() == "," and bare:
        return whole
    if len(bare) == len(pieces) > 2:
        return [Clause(piece, opening + piece) for piece in pieces]
    head, statements = pieces[0], [pieces[0]]
    for piece in pieces[1:]:
        if (statement := _completed(head, piece)) is None:
            return whole
        statements.append(statement)
        head = statement if piece.lower().split() not in bare else head
    return [Clause(piece, opening + statement) for piece, statement in zip(pieces, statements, strict=True)]


def _chinese(sentence: str) -> list[Clause]:
    found, opening = [], ""
    pieces = [piece.strip() for piece in re.split(r"，|,(?!\d)", sentence) if piece.strip()]
    if len(pieces) > 1 and is_only_yes_or_no(pieces[0]):
        del pieces[0]
    for number, piece in enumerate(pieces, 1):
        if number < len(pieces) and (_ZH_OPENING.match(piece) or len(piece) < 4):
            opening += "" if len(piece) < 3 else piece + "，"
        elif listing := _ZH_LIST.fullmatch(piece):
            items = filter(None, re.split("、|(?:以及|和|及|与)(?=[^、]+$)", listing[2]))
            found += [Clause(item, opening + listing[1] + item) for item in items]
        else:
            found.append(Clause(piece, opening + _ZH_FILLER.sub("", piece)))
    return found


def is_condition(clause: str) -> bool:
    """Whether it only says when the next clause holds."""
    return bool(_ZH_OPENING.match(clause) or set(clause.split()[:1]) & listed("conditions"))


def is_instruction(statement: str) -> bool:
    words = statement.lower().strip(_END).split()
    return bool(words) and _is_order(words)


def is_fragment(sentence: str) -> bool:
    """Whether it means little without its question: "At the front desk."."""
    if is_only_yes_or_no(sentence) or is_chinese(sentence):
        return is_only_yes_or_no(sentence) or len(sentence) <= 6
    words = sentence.lower().strip(_END).split()
    return 0 < len(words) <= 6 and not (_verb_at(words) or _is_order(words))


def clauses(text: str) -> list[Clause]:
    found = []
    for sentence in sentences(text):
        chinese = is_chinese(sentence)
        for part in re.split("[;；]", sentence):
            if len(part) > _LONGEST_SPLIT:
                found.append(Clause(part, part.strip(_END)))
            elif any(map(str.isalnum, part)):
                found += (_chinese if chinese else _english)(part.strip(_END))
    return [
        Clause(
            each.span,
            each.statement[:1].upper() + each.statement[1:] + ("。" if is_chinese(each.statement) else "."),
        )
        for each in found
    ]
