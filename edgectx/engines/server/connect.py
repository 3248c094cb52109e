"""A client for a profile's server, over whichever way leads there."""

from collections.abc import Callable

from edgectx.board.board import Board
from edgectx.board.links.link import connect_directly
from edgectx.board.links.open import secret_from
from edgectx.board.profile import Server
from edgectx.board.shell_board import ShellBoard
from edgectx.engines.server.client import Client
from edgectx.engines.server.from_host import FromHost
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.key import require_out_of_arguments
from edgectx.engines.server.reply import Reply
from edgectx.engines.server.request import Endpoint
from edgectx.model.pieces import PieceTokenizer
from edgectx.model.tokenizer import Tokenizer
from edgectx.util.errors import InputError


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


def servers_tokenizer(board: Board) -> Tokenizer:
    """Building a prompt takes hundreds of calls, before any server would have been started."""
    server, remedy = board.profile.server, "Give --tokenizer: a GGUF, a tokenizer.json or hf:ORG/REPO."
    assert server
    if server.start:
        raise InputError("the model is no GGUF, so edgectx can't count its tokens.", remedy)
    board.connect()
    server_host = ServerHost(board, server, api_key(server)) if isinstance(board, ShellBoard) else None
    if server_host and not server_host.reached_from_host:
        raise InputError("the server's tokenizer can't be used over this link.", remedy)
    client = make_client(board, server_host, None, lambda _: None)
    client.require_running()

    def split(text: str) -> list[bytes]:
        if (tokens := client.tokenize(text)) is None:
            raise InputError("the model is no GGUF, and the server has no tokenize route.", remedy)
        return [piece for _, piece in tokens]

    return PieceTokenizer(split, 0)
