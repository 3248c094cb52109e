"""Chooses the kind of board that a profile calls for."""

from edgectx.board.own_machine import OwnMachine, is_own_machine
from edgectx.board.profile import Profile, is_url
from edgectx.board.shell_board import ShellBoard
from edgectx.board.url_board import UrlBoard


def board_class(profile: Profile) -> type[ShellBoard | UrlBoard]:
    if is_url(profile.address):
        return UrlBoard
    return OwnMachine if is_own_machine(profile) else ShellBoard
