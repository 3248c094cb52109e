"""The scores of wording that stand beside GSES."""

from edgectx.checks.rag.grading.text import is_chinese, normalised


def exact_match(answer: str, reference: str) -> bool:
    """Case, spacing and a closing full stop aside."""
    return normalised(answer).rstrip(".。") == normalised(reference).rstrip(".。")


def bleu(answer: str, reference: str) -> float:
    """From 0 to 100. Left to its default tokenizer, sacrebleu takes a Chinese sentence for one word."""
    from sacrebleu import sentence_bleu

    return float(sentence_bleu(answer, [reference], tokenize="zh" if is_chinese(reference) else "13a").score)
