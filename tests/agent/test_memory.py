import mmap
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


@pytest.mark.skipif(not process_status(os.getpid()), reason="needs /proc")
def test_a_duplicate_that_the_kernel_drops_does_not_raise_the_peak(tmp_path):
    (weights := tmp_path / "weights").write_bytes(bytes(64 * MIB))
    meter = Meter()
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapped:
        assert not any(mapped[:: mmap.PAGESIZE])
        meter.model_loaded(64 * MIB, 64 * MIB)
        with meter.excluded_from_peak():
            meter.forget_peak()
        before = meter.read()["peak_bytes"]
        grown = b"x" * (16 * MIB)
        mapped.madvise(mmap.MADV_DONTNEED)
        assert meter.read()["peak_bytes"] - before == pytest.approx(len(grown), abs=8 * MIB)
