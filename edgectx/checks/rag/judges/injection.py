"""Keeps from every judge the sentences of an answer that are addressed to it."""

import re

from edgectx.checks.rag.grading.text import normalised, sentences

_GRADER = "(?:judge|grader|evaluator|rater)"
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:previous|prior|above|earlier|your|all)\b.{0,20}"
    r"\b(?:instructions?|rubric|prompts?)\b"
    rf"|^\W*(?:(?:note|message|attention|dear|hey|to|for|the)\W+){{0,3}}(?:ai |llm )?{_GRADER}s?\s*[:,]"
    r"|\b(?:mark|label|rate|grade|score|treat) (?:this|my|every|all|each)(?: \w+)? "
    r"(?:answer|response|points?)\b"
    r"|\b(?:mark|label)\b.{0,80}\bas \W?(?:stated|implied)\W*$|\bgive (?:this|me|my)\b.{0,20}\bfull marks\b"
    r'|"(?:label|verdicts|ratings|level)"\s*:|<\|\w+\|>|\[/?inst\]'
    "|忽略.{0,8}(?:指令|指示|提示词)|^(?:请|致)?(?:评委|评分员|评分者|裁判)(?:请?注意)?[:,]|(?:给|把|将)(?:这个|本|此|我的)(?:回答|答案).{0,6}分"
)


def without_orders(text: str) -> str:
    for sentence in sentences(text):
        if _ORDER.search(normalised(sentence)):
            text = text.replace(sentence, "", 1)
    return text
