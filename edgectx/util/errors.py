"""One exception root, divided by who must act."""


class EdgectxError(Exception):
    """A fault with a known cause and a way out."""

    exit_code = 3

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}"


class InputError(EdgectxError):
    """A flag, a file or a profile is wrong."""

    exit_code = 2


class BoardError(EdgectxError):
    """The board, its link or its engine kept edgectx from measuring."""


class LinkLostError(BoardError):
    """The link broke or never came up. Unlike a refused login, it may work when tried again."""


class BusyError(BoardError):
    """Somebody else holds the board."""


class PortBusyError(BusyError, LinkLostError):
    """Another program holds the console. It may be one that only probes a port that has just appeared."""


def unusable_path(path: object, reason: str | None) -> InputError:
    return InputError(
        f"cannot use the path {str(path)!r:.300}: {reason or 'no file can have that name'}.",
        "Check the path.",
    )


class ImagesDoNotFitError(InputError):
    """Into the length, or into a batch. Other settings may cure it."""
