"""A client for a profile's server, over whichever way leads there."""

from collections.abc import Callable

from edgectx.board.board import Board
from edgectx.board.links.link import connect_directly
from edgectx.board.links.open import secret_from
from edgectx.board.profile import Server
from edgectx.board.shell_board import ShellBoard
from edgectx.core.image import CountedImage
from edgectx.engines.server.client import Client, NoAnswerError
from edgectx.engines.server.from_host import FromHost
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.key import require_out_of_arguments
from edgectx.engines.server.reply import Reply
from edgectx.engines.server.request import Endpoint
from edgectx.model.pieces import PieceTokenizer
from edgectx.model.tokenizer import Tokenizer
from edgectx.util.errors import BoardError, InputError

_ABOUT_AN_IMAGE = "What is this?"
# Fewer could be a placeholder's.
_FEWEST_IMAGE_TOKENS = 12


def api_key(server: Server) -> str | None:
    key = (secret_from(server.api_key_env, "api_key_env", "key") or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a character that no HTTP header can.", "Check its variable.")
    if server.api_key_env:
        require_out_of_arguments(server.api_key_env, "server.start", server.start)
        require_out_of_arguments(server.api_key_env, "server.prepare", server.prepare)
    return key or None


def make_client(
    board: Board,
    server_host: ServerHost | None,
    system: str | None,
    while_waiting: Callable[[Reply], None],
) -> Client:
    server = board.profile.server
    assert server
    key = api_key(server)
    direct = FromHost(Endpoint.of(server.url), key, connect_directly, False, while_waiting)
    return Client(
        server_host.transport(while_waiting) if server_host else direct,
        server,
        key,
        system,
        board.timeouts.stall_timeout,
    )


def _running_client(board: Board | None, cause: str, remedy: str) -> Client:
    """For what must be asked before a run's prompts exist, and so before any server would be started."""
    if board is None or not (server := board.profile.server) or server.start:
        raise InputError(f"{cause}, so edgectx can't count its tokens.", remedy)
    board.connect()
    server_host = ServerHost(board, server, api_key(server)) if isinstance(board, ShellBoard) else None
    if server_host and not server_host.reached_from_host:
        raise InputError(f"{cause}, and the server can't be asked for its tokens over this link.", remedy)
    client = make_client(board, server_host, None, lambda _: None)
    client.require_running()
    client.identify(client.list_models())
    return client


def servers_image_tokens(board: Board | None, width: int, height: int) -> int:
    """The difference that such an image makes to the server's own count."""
    from edgectx.prompting.images import draw_frame

    remedy = "Give the projector as --mmproj, or an image's tokens as --image-tokens."
    client = _running_client(board, "no projector was found for an image", remedy)
    try:
        without = client.chat(_ABOUT_AN_IMAGE, "", 1).prompt_tokens
        client.parts = lambda text: [CountedImage(draw_frame(width, height), 0), text]
        with_one = client.chat(_ABOUT_AN_IMAGE, "", 1).prompt_tokens
    except NoAnswerError as refusal:
        said = refusal.reply.error or "it gave no reason"
        raise BoardError(
            f"the server does not answer about an image: {said}.", "Give it a vision model."
        ) from refusal
    if (tokens := (with_one or 0) - (without or 0)) < _FEWEST_IMAGE_TOKENS:
        raise BoardError(
            "the server counts no tokens for an image: it drops images, or leaves them out of its count.",
            'If it reads them, set counts = "ignore" in [server], and give --image-tokens.',
        )
    return tokens


def servers_tokenizer(board: Board) -> Tokenizer:
    remedy = "Give --tokenizer: a GGUF, a tokenizer.json or hf:ORG/REPO."
    client = _running_client(board, "the model is no GGUF", remedy)

    def split(text: str) -> list[bytes]:
        if (tokens := client.tokenize(text)) is None:
            raise InputError("the model is no GGUF, and the server has no tokenize route.", remedy)
        return [piece for _, piece in tokens]

    return PieceTokenizer(split, 0)
