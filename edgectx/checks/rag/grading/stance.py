"""Whether an answer asserts a word that it has. It may deny it, guess it, or say it of something else."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from edgectx.checks.rag.grading.clauses import is_condition
from edgectx.checks.rag.grading.quantities import absent_numbers, quantities, without_spelt_numbers
from edgectx.checks.rag.grading.text import CJK, sentences
from edgectx.checks.rag.grading.words import any_of, listed, shared, stems, terms

# Why a word earns nothing, in words for people.
DOUBTS = {
    "denied": "denied",
    "guessed": "one guess among several",
    "asked": "only asked about",
    "misplaced": "said of something else",
}
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\W{CJK}]+(?:[.:'-][^\W{CJK}]+)*")
_PAUSE = re.compile(r"[,;:()、](?!(?<=\d:)\d)| - |—")
_COMMA = re.compile("[,、]")
# Characters that are read on each side of a word, which keeps a runaway sentence cheap.
_REACH = 200
_SENTENCES = 12
# In words, of which two Chinese characters make one: how long an item of a list of guesses may be.
_ITEM = 4
_MIN_BARE_GUESSES = 3
_CODE = re.compile(r"(?<![A-Za-z])[A-Z][A-Z\d]+")


@dataclass(frozen=True)
class Mention:
    """A word in a sentence of an answer. All the texts are `normalised`."""

    found: re.Match[str]
    answer: str
    question: str
    # The answer's acronyms and codes, such as TCP or IP67, which `normalised` hides.
    codes: frozenset[str]

    @property
    def before(self) -> str:
        return self.found.string[max(0, self.found.start() - _REACH) : self.found.start()]

    @property
    def after(self) -> str:
        return self.found.string[self.found.end() : self.found.end() + _REACH]


def codes_in(answer: str) -> frozenset[str]:
    return frozenset(code.lower() for code in _CODE.findall(answer))


def _length(text: str) -> int:
    return len(_WORD.findall(text))


def _clauses(text: str) -> list[str]:
    plain = any_of("no_denials").sub("", text)
    return [clause for part in _PAUSE.split(plain) for clause in any_of("joints").split(part)]


def _denied(mention: Mention) -> bool:
    before, after = _clauses(mention.before)[-1], _clauses(mention.after)[0]
    denials = list(any_of("denials").finditer(before))
    between = before[denials[-1].end() :] if denials else ""
    if before.endswith("no ") or (denials and between.strip() in ("", "是")):
        return not any_of("bounds").search(mention.found[0])
    rejection = any_of("rejections").search(after)
    rejected = rejection is not None and _length(after[: rejection.start()]) <= 1
    # "It must not exceed 70" sets a limit, and "if it is not used for 30 days" a condition.
    clause = before + mention.found[0] + after
    excuses = any_of("bounds").search(clause) or any_of("exclusions").search(mention.question)
    closed = any_of("condition_ends").search(between + after.rstrip("。.")[-1:])
    conditional = any_of("conditions").search(before) or closed
    return (len(denials) % 2 == 1 or rejected) and not (excuses or conditional)


def _items(text: str) -> tuple[list[str], list[bool]]:
    """Split at commas and at "or", with whether an "or" stands at each split."""
    parts = re.split(rf"((?:[,、] ?)?(?:{any_of('alternatives').pattern})|[,、])", text)
    return parts[::2], [not _COMMA.fullmatch(joint) for joint in parts[1::2]]


def _listed_with(mention: Mention) -> tuple[list[str], list[str]]:
    """The other items of the list that the word stands in, and those that an "or" sets against it."""
    (*earlier, lead), ors_before = _items(mention.before)
    (trail, *later), ors_after = _items(mention.after)
    items, rivals = [], []
    if _length(lead) < _ITEM - 1 and earlier:
        items = [item for item in earlier[::-1][:2] if item.strip()]
        rivals = items[:1] if ors_before[-1] else []
    # What follows a number is its unit.
    if _length(trail) <= 1 + mention.found[0][-1].isdecimal():
        for at, item in enumerate(later):
            items.append(item)
            if ors_after[at]:
                rivals += later[: at + 1]
                break
            if _length(item) > _ITEM:
                break
    return items, rivals


def _guessed(mention: Mention, is_accepted: Callable[[str], bool]) -> bool:
    hedges = any_of("hedges")
    hedged = hedges.search(mention.before) and len(hedges.findall(mention.answer)) > 1
    if hedged or any_of("admissions").search(mention.answer):
        return True
    items, rivals = ([item for item in each if not is_accepted(item)] for each in _listed_with(mention))
    if mention.found[0][0].isdecimal() and (own := quantities(mention.found[0] + mention.after)[:1]):

        def competes(item: str) -> bool:
            # "3 years or 36 months" and "70 °C or 158 °F" each say one thing.
            others = (each for each in quantities(item) if each.binding and not each.equals(own[0]))
            return any(None in (each.kind, own[0].kind) or each.kind == own[0].kind for each in others)

        bare = [item for item in items if competes(item) and not any_of("joints").search(item)]
        in_a_row = len(bare) >= _MIN_BARE_GUESSES - 1 and len(bare) == len(items)
        in_a_row = in_a_row and sum(_length(item) > 2 for item in bare) <= 1
        return any(map(competes, rivals)) or (in_a_row and not re.search("和|及", mention.after))
    is_unit = mention.before.rstrip()[-1:].isdecimal()
    return not is_unit and any(not any_of("bounds").match(rival.strip()) for rival in rivals)


def _whole_clauses(text: str) -> list[str]:
    return _clauses(any_of("adverbs").sub("", text))


def _weight(words: set[str]) -> int:
    return sum(_length(word) if word.isascii() else len(word) for word in words)


def _stands_in_for(clause: str, before: str, after: str) -> bool:
    """Whether a clause can be read as the answer in the word's place, and not as a further remark.

    It can if the word is only a subject ("alcohol is for the case, the lens needs acetone"), or if both
    clauses are built alike ("photos go to the card, videos go to the phone").
    """
    if any_of("denials").search(clause) or is_condition(clause):
        return False
    if set(before.split()) <= listed("determiners"):
        return bool(terms(after))
    return bool(set(stems(before)[-1:]) & set(stems(clause)[:-1]))


def _misplaced(mention: Mention, is_accepted: Callable[[str], bool]) -> bool:
    """True if its clause is about something else, and one that is nearer the question gives another value."""
    word, asked = mention.found[0], terms(mention.question)
    before, after = _whole_clauses(mention.before)[-1], _whole_clauses(mention.after)[0]
    is_number = word[0].isdecimal()
    if is_number and set(before.split()[-1:]) & listed("places") - asked:
        return True

    def news(text: str) -> bool:
        words = {each for each in terms(without_spelt_numbers(text)) if each.isalpha()}
        words -= shared(words, mention.question)
        # A Chinese word that the dictionary lacks is cut into single characters.
        chinese = sum(len(each) for each in words if not each.isascii())
        return chinese > 1 or any(len(each) > 2 for each in words)

    def offers_another(clause: str) -> bool:
        if is_number:
            return bool(absent_numbers(clause, mention.question))
        codes = mention.codes.intersection(_WORD.findall(clause)) - set(_WORD.findall(mention.question))
        has_its_own = len(word) > 1 and terms(clause) - shared(terms(clause), mention.question)
        led = news(before) or set(before.split()) <= listed("determiners")
        return bool(codes or (has_its_own and led and _stands_in_for(clause, before, after)))

    if not news(f"{before} {after}"):
        return False
    own = shared(asked, f"{before} {after}")

    def is_nearer(clause: str) -> bool:
        near = shared(asked, clause) - shared(asked, word)
        return _weight(near) > _weight(own)

    return any(
        is_nearer(clause) and not is_accepted(clause) and offers_another(clause)
        for sentence in sentences(mention.answer)[:_SENTENCES]
        for clause in _whole_clauses(sentence[: 2 * _REACH])
    )


def doubt_about(mention: Mention, is_accepted: Callable[[str], bool]) -> str | None:
    """Gives "asked", "denied", "guessed" or "misplaced". None where the sentence asserts the word."""
    if mention.found.string.endswith("?"):
        return "asked"
    if _denied(mention):
        return "denied"
    if _guessed(mention, is_accepted):
        return "guessed"
    return "misplaced" if _misplaced(mention, is_accepted) else None
