import pytest

from edgectx.util import units


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("2k", 2048), ("2K", 2048), ("2048", 2048), ("2000", 2048), (" 1.5k ", 1536), (1, 256)],
)
def test_lengths_round_up_to_256(text, tokens):
    assert units.parse_length(text) == tokens


@pytest.mark.parametrize(
    ("text", "size"), [("512MiB", 2**29), ("2GiB", 2**31), ("2GB", 2 * 10**9), ("1.5 mib", 3 * 2**19)]
)
def test_sizes(text, size):
    assert units.parse_size(text) == size


@pytest.mark.parametrize(
    ("text", "seconds"), [("800ms", 0.8), ("30s", 30), ("2m", 120), ("1h", 3600), (2.5, 2.5)]
)
def test_times(text, seconds):
    assert units.parse_time(text) == pytest.approx(seconds)


@pytest.mark.parametrize("parse", [units.parse_length, units.parse_size, units.parse_time, units.parse_rate])
@pytest.mark.parametrize(
    "value", ["", "0", "-1", "1,5s", "nan", "inf", "1e999", "9" * 400, True, float("inf"), None]
)
def test_what_is_no_positive_amount_is_refused(parse, value):
    with pytest.raises(ValueError, match="is not a"):
        parse(value)
