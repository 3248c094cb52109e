"""A server's likeliest tokens along a given text, where it can't be made to generate that text.

Each request is the text so far, and asks for one token. The server's cache holds all but the last token.
"""

from edgectx.core.requests import Scoring
from edgectx.core.sample_data import Json
from edgectx.engines.server.conversation import Conversation
from edgectx.prompting.raw_text import as_text, as_tokens, retokenized

LISTED = 20
# A server that takes this share of a whole prefill for one more token, so often in a row, has no cache.
_SHARE_OF_A_PREFILL, _SLOW_REPLIES = 0.25, 3
_TELLING_S = 0.5
# A server lists nothing where its best token is half a character or ends the turn, but not this often.
_EMPTY_REPLIES = 32


def list_along(talk: Conversation, scoring: Scoring) -> Json:
    client, tokenizer, places = talk.client, talk.template.tokenizer, len(scoring.targets)
    if tokenizer.images_in(scoring.prompt.tokens):
        return {"unmeasured": f"{client.dialect.name} is not asked for its likeliest tokens behind images"}
    tokens = retokenized(tokenizer, scoring.prompt.tokens)
    if tokens[-places:] != scoring.prompt.tokens[-places:]:
        return {"unmeasured": "the scored passage comes to other tokens when it is sent as text"}
    first = len(tokens) - places
    # The server names tokens by their text. Only those that the reference watches need an id.
    ids = {tokenizer.piece(token): token for watched in scoring.watch.values() for token in watched}
    # What all requests share must end between two characters.
    cut = next(at for at in range(first, 0, -1) if tokenizer.begins_character(tokens[at]))
    shared = as_text(tokenizer, tokens[:cut])
    slow_s = max(_TELLING_S, _SHARE_OF_A_PREFILL * talk.calibration.seconds_a_token * first)
    listed: list[list[tuple[int, float]] | None] = []
    slow = asked = 0
    # Its own template may begin otherwise than the model's, so the timed prompt's cache can't be counted on.
    talk.evaluated += len(tokens)
    for end in range(first, len(tokens)):
        more = tokenizer.decode(tokens[cut:end])
        if as_tokens(tokenizer, shared + more) != tokens[:end]:
            listed.append(None)
            continue
        found, asked = client.dialect.likeliest(client, shared, more, LISTED), asked + 1
        if found.prompt_tokens != end:
            return {"unmeasured": f"the server counts {found.prompt_tokens} tokens in a prompt of {end}"}
        if (slow := slow + 1 if found.prefill_s > slow_s else 0) == _SLOW_REPLIES:
            return {"unmeasured": "the server reads the whole prompt again for each token"}
        listed.append([(ids.get(text, -1), round(value, 4)) for text, value in found.tokens] or None)
        if asked == _EMPTY_REPLIES and not any(listed):
            break
    if sum(map(bool, listed)) < places // 3:
        return {"unmeasured": f"this {client.dialect.name} does not list its likeliest tokens"}
    return {"listed": listed, "retokenized": True}
