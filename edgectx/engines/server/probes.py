"""Needles and perplexity, as far as a server can give them."""

from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.requests import Recall, Scoring
from edgectx.core.sample_data import Json
from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.conversation import Asker, Conversation, Text
from edgectx.engines.server.dialects.openai import Scored
from edgectx.engines.server.listing import LISTED, list_along
from edgectx.engines.server.reply import is_number

_TOKENIZER_TRIAL = "The 12 visitors didn't say “naïve”, 也没说。"


def _listed(scored: list[Scored], tokens: Tokens) -> list[list[tuple[int, float]] | None]:
    """By place. None is for a token that the server left out."""
    waiting, listed = list(scored), []
    for token in tokens:
        likeliest = waiting.pop(0).likeliest if waiting and waiting[0].token == token else []
        listed.append([(id_, round(value, 4)) for id_, value in likeliest if is_number(value)] or None)
    return listed


def _with_images(talk: Conversation, tokens: Tokens) -> Tokens | list[str | CountedImage]:
    """A prompt that holds images can't be sent as tokens. The server gives its text a BOS by itself."""
    tokenizer = talk.template.tokenizer
    if not tokenizer.images_in(tokens):
        return tokens
    return tokenizer.parts(tokenizer.decode(tokens[tokenizer.adds_bos :]))


def needles(talk: Asker, recall: Recall, mark: str) -> Json:
    """`mark` is what the prompt in the server's cache begins with."""
    if recall.question_for_all:
        text = Text(
            talk.document(recall.prompt, recall.answer_tokens), f"\n\n{recall.question_for_all}", mark
        )
        return {"answers": [talk.ask(text, recall.answer_tokens).text] * len(recall.needles)}
    text = Text(talk.document(recall.prompt), mark=mark)
    return {"answers": [talk.ask_for(text, needle) for needle in recall.needles]}


def perplexity(talk: Conversation, scoring: Scoring) -> Json:
    client = talk.client
    if unable := client.dialect.cannot_score():
        can_list = scoring.watch_suffices and client.dialect.lists_likeliest
        return list_along(talk, scoring) if can_list else {"unmeasured": unable.reason}
    theirs = [token for token, _ in client.tokenize(_TOKENIZER_TRIAL) or ()]
    if tuple(theirs) != talk.template.tokenizer.encode(_TOKENIZER_TRIAL):
        return {"unmeasured": "the server's token ids are not those of the model given"}
    tokens, first = scoring.prompt.tokens, scoring.targets[0]
    try:
        before = _with_images(talk, tokens[:first])
        scored = client.dialect.score(client, before, tokens[first:], LISTED if scoring.watch else 1)
    except NoAnswerError as refusal:
        if refusal.reply.status not in (400, 404) or (refusal.refused_for_length and refusal.reply.error):
            raise
        scored = []
    talk.evaluated += len(tokens) - scoring.start
    # A token that ends in mid-character is left out, in the control as well.
    remaining = iter(tokens[first:])
    if len(scored) < len(scoring.targets) // 3 or not all(token in remaining for token, *_ in scored):
        return {"unmeasured": f"this {client.dialect.name} can't be made to generate a given text"}
    logprobs = {"logprobs": [each.logprob if is_number(each.logprob) else None for each in scored]}
    return logprobs | ({"listed": _listed(scored, tokens[first:])} if scoring.watch else {})
