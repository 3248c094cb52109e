"""What a report says of a soak."""

from collections.abc import Iterator

from edgectx.core.blocks import Chart, Line, Section, Table
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.util.cells import ABSENT, cell
from edgectx.util.units import MIB, counted, format_size, format_time, format_wait

_TITLE = "Soak"
# By a figure of each round: its chart, its line, and its unit.
_CHARTS = {
    "held_bytes": ("Memory that the engine holds, MiB", "without mapped files", MIB),
    "decode_tps": ("Decoding, tokens a second", "median", 1),
    "turn_ttft_s": ("TTFT of later turns, s", "median", 1),
    "temperature_c": ("Temperature in the soak, °C", "hottest sensor", 1),
}
_SECONDS_SHOWN_UP_TO = 600


def remarks(row: LengthResult) -> Iterator[str]:
    if soak := row.get("soak"):
        yield f"soaked for {format_wait(soak['seconds'])} and {counted(soak['requests'], 'request')}"


def _soaks(result: Result) -> list[tuple[int, Json]]:
    return [(row.context, soak) for row in result.lengths if (soak := row.get("soak"))]


def _from_to(soak: Json, name: str, form: str, scale: float = 1) -> str:
    known = [each[name] / scale for each in soak["rounds"] if each[name] is not None]
    return f"{known[0]:{form}} to {known[-1]:{form}}" if known else ABSENT


def _notes(length: int, soak: Json) -> Iterator[str]:
    if soak["least_leak_bytes"] and not soak["until_full"]:
        least = format_size(max(soak["least_leak_bytes"], 1024))
        yield f"{length}: a leak of less than {least} a request would need a longer soak to show."
    if (cache := soak["prompt_cache"]) and cache["limit_bytes"]:
        yield (
            f"{length}: the server's cache of earlier prompts holds {format_size(cache['bytes'])} of its "
            f"{format_size(cache['limit_bytes'])}. It is judged as full, and is no part of the growth."
        )


def sections(result: Result) -> Iterator[Section]:
    rows = [
        {
            "soak at": str(length),
            "time": format_wait(soak["seconds"]),
            "requests": str(soak["requests"]),
            "held MiB": _from_to(soak, "held_bytes", ".0f", MIB),
            "tok/s": _from_to(soak, "decode_tps", ".1f"),
            "°C": _from_to(soak, "temperature_c", ".0f"),
            "slowest turn": cell(soak["worst_ttft_s"], format_time),
            "cold TTFT after": cell(soak["cold_ttft_s"], format_time),
        }
        for length, soak in _soaks(result)
    ]
    if rows:
        yield Section(
            _TITLE, [Table(rows, notes=[note for each in _soaks(result) for note in _notes(*each)])]
        )


def charts(result: Result) -> Iterator[Chart]:
    soaks = _soaks(result)[-2:]
    in_minutes = any(soak["seconds"] > _SECONDS_SHOWN_UP_TO for _, soak in soaks)
    step_s, x_label = (60, "minutes of the soak") if in_minutes else (1, "seconds of the soak")
    for name, (title, label, scale) in _CHARTS.items():
        lines = [
            Line(
                f"at {length}" if len(soaks) > 1 else label,
                [(each["seconds"] / step_s, each[name] / scale) for each in soak["rounds"] if each[name]],
            )
            for length, soak in soaks
        ]
        yield Chart(title, lines, x_label, section=_TITLE)
