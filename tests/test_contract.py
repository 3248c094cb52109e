"""What scripts rely on. contract.json lists it as released: add to it, and take nothing out."""

import dataclasses
import json
from pathlib import Path

import pytest
import typer

import edgectx
from edgectx.cli import make_app

RELEASED = json.loads((Path(__file__).parent / "contract.json").read_text())


def flags_of(words):
    command = typer.main.get_command(make_app(words))
    for word in words:
        command = command.commands[word]
    return {name for parameter in command.params for name in parameter.opts if name.startswith("--")}


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(RELEASED["flags"][command].split()) <= flags_of(command.split())


def test_the_package_keeps_its_names():
    assert set(RELEASED["names"].split()) <= set(edgectx.__all__)


@pytest.mark.parametrize("name", RELEASED["fields"])
def test_a_public_class_keeps_its_fields(name):
    fields = {field.name for field in dataclasses.fields(getattr(edgectx, name))}
    assert set(RELEASED["fields"][name].split()) <= fields
