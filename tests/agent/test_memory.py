import os

import pytest

from edgectx.agent.memory import Meter, duplicate_bytes, process_status

MIB = 2**20


@pytest.mark.parametrize(("resident", "duplicate"), [(100, 60), (70, 30), (40, 0), (10, 0), (130, 60)])
def test_only_repacked_pages_that_are_still_resident_are_taken_off(resident, duplicate):
    assert duplicate_bytes(resident, model_bytes=100, repacked=60) == duplicate


@pytest.mark.skipif(not process_status(os.getpid()), reason="needs /proc")
def test_a_peak_between_two_readings_is_seen():
    meter = Meter()
    before = meter.read()["peak_bytes"]
    spike = b"x" * (before + 64 * MIB)
    del spike
    assert meter.read()["peak_bytes"] > before + 32 * MIB
