import pytest

from edgectx.run.firmware import names_version
from tests.support.cli import edgectx


@pytest.mark.parametrize(
    ("firmware", "expected"),
    [
        ("release-1.4", "release-1.4"),
        ("release-1.4", "1.4"),
        ("v1.4", "1.4"),
        ("release-1.4-rc1", "release-1.4-rc1"),
        ("Acme 1.4 (kirkstone), Linux 6.1.0", "1.4"),
        ("Acme 1.4, Linux 6.1.0", "Acme 1.4"),
        ('VERSION="1.4"\nID=acme', "1.4"),
        ('{"version":"1.4","build":7}', "1.4"),
        ("This is 1.4.", "1.4"),
        ("1.4 device image", "1.4"),
    ],
)
def test_a_whole_version_is_found(firmware, expected):
    assert names_version(firmware, expected)


@pytest.mark.parametrize(
    "suffix",
    [
        "1",
        ".2",
        "-rc1",
        "rc1",
        "_rc1",
        "~beta",
        "+g12ab",
        "-dirty",
        "a",
        ".x",
        "/2",
        "(2)",
        " RC1",
        " (beta)",
    ],
)
def test_any_suffix_makes_it_another_version(suffix):
    assert not names_version(f"Acme release-1.4{suffix}, Linux 6.1.0", "release-1.4")


@pytest.mark.parametrize(
    ("firmware", "expected"),
    [("11.4", "1.4"), ("2.1.4", "1.4"), ("pre-release-1.4", "release-1.4"), ("fa12bc", "12bc")],
)
def test_nor_is_it_the_end_of_another(firmware, expected):
    assert not names_version(firmware, expected)


@pytest.mark.planted("the board runs a release candidate of the expected firmware")
def test_a_release_candidate_is_exit_3(tiny, write_profile):
    board = write_profile('address = "local"\nfirmware_command = "echo release-1.4-rc1"')
    flags = ("--require", "512", "--max-ttft", "none", "--checks", "none", "--expect-firmware", "release-1.4")
    assert "release-1.4-rc1" in edgectx("gate", "--model", tiny, "--board", board, *flags, code=3).stderr
