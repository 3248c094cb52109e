"""Chooses the kind of board that a profile calls for."""

from edgectx.board.bare import BareBoard
from edgectx.board.board import Board
from edgectx.board.own_machine import OwnMachine, is_own_machine
from edgectx.board.profile import Profile, is_url


def board_class(profile: Profile) -> type[Board | BareBoard]:
    if is_url(profile.address):
        return BareBoard
    return OwnMachine if is_own_machine(profile) else Board
