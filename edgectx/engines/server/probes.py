"""Needles and perplexity, as far as a server can give them."""

from edgectx.core.prompt import Probe
from edgectx.core.samples import Json
from edgectx.engines.server.client import LLAMA_SERVER, NoAnswerError
from edgectx.engines.server.conversation import Conversation, Text

_TOKENIZER_TRIAL = "The 12 visitors didn't say “naïve”, 也没说。"


def needles(talk: Conversation, probe: Probe, mark: str) -> Json:
    """`mark` is what the prompt in the server's cache begins with."""
    asked = probe.key["needles"]
    if question := probe.key.get("question_for_all"):
        room = probe.key["answer_tokens"]
        answer = talk.ask(Text(talk.document(probe.prompt, room), f"\n\n{question}", mark), room).text
        return {"answers": [answer] * len(asked)}
    text = Text(talk.document(probe.prompt), mark=mark)
    return {"answers": [talk.ask_for(text, needle) for needle in asked]}


def perplexity(talk: Conversation, probe: Probe) -> Json:
    client = talk.client
    if client.kind != LLAMA_SERVER:
        return {"unmeasured": "of the servers known, only llama-server can score a given text"}
    theirs = [token for token, _ in client.tokenize(_TOKENIZER_TRIAL) or ()]
    if tuple(theirs) != talk.template.tokenizer.encode(_TOKENIZER_TRIAL):
        return {"unmeasured": "the server's token ids are not those of the model given"}
    tokens, first = probe.prompt.tokens, probe.targets[0]
    try:
        scored = client.force(tokens[:first], tokens[first:])
    except NoAnswerError as refusal:
        if refusal.reply.status not in (400, 404) or (refusal.refused_for_length and refusal.reply.error):
            raise
        scored = []
    talk.evaluated += len(tokens) - probe.start
    # A token that ends in mid-character is left out, in the control as well.
    remaining = iter(tokens[first:])
    if len(scored) < len(probe.targets) // 3 or not all(token in remaining for token, _ in scored):
        return {"unmeasured": "this llama-server can't be made to generate a given text"}
    return {"logprobs": [value if type(value) in (int, float) else None for _, value in scored]}
