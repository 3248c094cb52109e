"""Servers that can't be asked for their likeliest tokens along a text."""

import pytest


@pytest.mark.parametrize(
    ("fault", "reason", "most_requests"),
    [
        ("lists nothing", "does not list its likeliest tokens", 32),
        ("miscounts", "tokens in a prompt of", 1),
        ("rereads", "reads the whole prompt again", 3),
    ],
)
def test_fidelity_is_never_passed_and_costs_few_requests(gate, fault, reason, most_requests):
    result = gate(ollama=fault, options={"checks": "fidelity", "require": "768"})
    assert result.exit_code == 3
    assert reason in result.error
    assert 0 < sum("prompt" in request for request in gate.requests) <= most_requests
