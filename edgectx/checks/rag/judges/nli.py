"""The NLI judge: one model for English and one for Chinese, unless the user names another."""

from collections.abc import Sequence

from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.grading.clauses import is_fragment
from edgectx.checks.rag.grading.judge import JUDGE_FAILED, Dimension, Finding, Submission
from edgectx.checks.rag.grading.keywords import contains
from edgectx.checks.rag.grading.quantities import absent_numbers, in_the_same_units, quantities
from edgectx.checks.rag.grading.refusal import is_refusal, speaks_of_knowledge
from edgectx.checks.rag.grading.text import is_chinese, plain, sentences, without_attribution
from edgectx.checks.rag.grading.words import any_of, is_negative, overlap
from edgectx.checks.rag.judges.entailment import Entailment, ModelSource
from edgectx.checks.rag.judges.reading import ENTAILS, SURE, NliReading, model_finding
from edgectx.checks.rag.judges.rules import RULES_VERSION, RulesJudge, weakest
from edgectx.checks.rag.judges.windows import best_passages, pieces, shortened
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import EdgectxError
from edgectx.util.progress import Progress

# Raised with any change to how the model is asked, since that changes grades.
NLI_VERSION = 3
DEFAULTS = {
    "en": ModelSource("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"),
    "zh": ModelSource(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
}
# A clause that entails one of these declines.
_DECLINING = {
    "en": ("The documents do not say.", "I don't know."),
    "zh": ("没有这方面的信息。", "文档里没有说。", "我不知道。"),
}
_PLAINLY_DECLINES = 0.85


def _quoted(evidence: Sequence[str], bare: str, question: str) -> Finding | None:
    """A bare "24 V" is backed by a sentence on the question's subject that has it, and no rival for it."""
    bare, own = bare.rstrip(".。"), quantities(bare)
    for sentence in (each for passage in evidence for each in sentences(passage)) if own else ():
        if contains(sentence, bare) and overlap(question, sentence) >= 0.5 and not is_negative(sentence):
            rivals = absent_numbers(sentence, f"{question} {bare}")
            if all(rival.kind != each.kind for rival in rivals for each in own):
                return Finding("implied", sentence, "the evidence gives it for what was asked", "rules")
    return None


class NliJudge:
    semantic = True

    def __init__(self, name: str | None, progress: Progress) -> None:
        if name:
            self._models = dict.fromkeys(DEFAULTS, Entailment(ModelSource(name), progress))
        else:
            self._models = {language: Entailment(source, progress) for language, source in DEFAULTS.items()}
        self._name = name
        self._rules = RulesJudge()

    def prepare(self, language: str) -> None:
        """Raises now what would otherwise leave every case unscored."""
        try:
            self._models[language].odds([("", "")])
        except EdgectxError as error:
            if self._name:
                raise
            # No input of the user's is wrong here, whatever the hub replied.
            raise EdgectxError(
                f"the model that grades the answers can't be had: {error.cause}",
                f"Copy {DEFAULTS[language].name} from Hugging Face to a folder, and give --judge nli:FOLDER. "
                "Or give --judge rules, which compares words and needs no model.",
            ) from error

    def describe(self) -> Json:
        models = {language: model.identity for language, model in self._models.items()}
        name = f"nli:{models['en']['model']}" if self._name else "nli"
        return {"name": name, "kind": "nli", "version": [NLI_VERSION, RULES_VERSION], "models": models}

    def _model(self, *texts: str) -> Entailment:
        return self._models["zh" if any(map(is_chinese, texts)) else "en"]

    def extract(self, question: str, reference: str) -> list[str]:
        return self._rules.extract(question, reference)

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding] | Unmeasured:
        reading = NliReading(self._model(question, *statements), question, answer, statements)
        try:
            return [reading.finding(statement) for statement in statements]
        except EdgectxError as error:
            return Unmeasured(f"{JUDGE_FAILED}: {error.cause}")

    def refuses(self, question: str, answer: str) -> bool:
        language = language_of(question)

        def means_to_decline(clause: str) -> bool:
            if language == "zh" and not (speaks_of_knowledge(clause) or any_of("records").search(clause)):
                # This model takes any lack, such as "there is no signal", for a lack of information.
                return False
            # The model also finds a little "I don't know" in any denial, such as "it can't connect".
            least = ENTAILS if speaks_of_knowledge(clause) else _PLAINLY_DECLINES
            odds = (
                self._models[language].odds([(shortened(clause), each)])[0] for each in _DECLINING[language]
            )
            return any(each.entails >= least for each in odds)

        return is_refusal(answer, question, means_to_decline)

    def _backed(self, evidence: Sequence[str], claim: str, question: str, hypothesis: str) -> Finding:
        if hypothesis != claim:
            # A bare answer is backed only by what speaks of the question.
            evidence = [
                each for passage in evidence for each in sentences(passage) if overlap(question, each)
            ]
        against = None
        for passage in best_passages(evidence, f"{claim} {question}"):
            [odds] = self._model(question, passage).odds([(in_the_same_units(passage, claim), hypothesis)])
            # A bare "2004" is half entailed by any passage that has it.
            least = ENTAILS if hypothesis == claim else SURE
            if odds.entails >= least and not absent_numbers(claim, f"{question} {passage}"):
                return model_finding("stated", passage, "the evidence entails it", odds.entails)
            if odds.contradicts >= SURE and overlap(f"{claim} {question}", passage) >= 0.5:
                against = against or model_finding(
                    "contradicted", passage, "the evidence says otherwise", odds.contradicts
                )
        return against or Finding("missing", None, "no passage entails it", "nli")

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding | Unmeasured:
        question, statement = shortened(question), without_attribution(plain(statement))
        claims = pieces(self.extract(question, statement))
        found = []
        try:
            for claim in claims:
                hypothesis = f"{question} {claim}".strip() if is_fragment(claim) else claim
                quoted = hypothesis != claim and _quoted(evidence, claim, question)
                found.append(quoted or self._backed(evidence, claim, question, hypothesis))
        except EdgectxError as error:
            return Unmeasured(f"{JUDGE_FAILED}: {error.cause}")
        return weakest(found) if found else Finding("missing", None, "it makes no claim", "rules")

    def rate(self, submission: Submission, dimensions: Sequence[Dimension]) -> None:
        return None
