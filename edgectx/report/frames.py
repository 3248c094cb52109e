"""What a report says of the frames in the timed prompts."""

from edgectx.core.plan import SEARCH_FLOOR
from edgectx.core.results import LengthResult, Result
from edgectx.util.cells import cell
from edgectx.util.units import counted, format_time


def with_frames(row: LengthResult) -> str:
    """Follows a number of tokens in the verdict."""
    images = row.get("images")
    return f" with {images['described']}, leaving {images['text_tokens']:,} for text" if images else ""


def _seconds(value: float | None) -> str:
    return cell(value, "{:.2f}".format)


def frame_cells(row: LengthResult) -> dict[str, str]:
    images = row.get("images")
    return {"of images": cell(images["tokens"]), "encode s": _seconds(images["encode_s"])} if images else {}


def ttft_rows(result: Result) -> list[dict[str, str]]:
    """Where the TTFT went."""
    return [
        {
            "seconds at": str(row.prompt or row.context),
            "decoding and scaling": _seconds(images["preprocess_s"]),
            "vision encoder": _seconds(images["encode_s"]),
            "language model": _seconds(row.ttft_s - images["preprocess_s"] - images["encode_s"]),
            "TTFT": _seconds(row.ttft_s),
        }
        for row in result.lengths
        if (images := row.get("images")) and images["encode_s"] is not None and row.ttft_s is not None
    ]


def frames_that_fit(result: Result) -> str | None:
    row = next((row for row in result.lengths if row.context == result.verdict.max_context), None)
    if not (row and row.ttft_s and (images := row.get("images"))):
        return None
    frames, limit_s = images["frames"], result.verdict.limits.get("ttft")
    more = max(0, row.context - SEARCH_FLOOR - images["tokens"]) * frames // images["tokens"]
    if images["encode_s"] is None:
        return f"Forecast: {row.context} tokens have room for {counted(frames + more, 'such frame')}."
    each_s = (images["encode_s"] + images["preprocess_s"]) / frames
    in_time = more if limit_s is None else min(more, max(0, int((limit_s - row.ttft_s) / each_s)))
    bound = " within the TTFT limit" if in_time < more else ""
    return (
        f"Forecast: {row.context} tokens have room for {counted(frames + in_time, 'such frame')}{bound}, "
        f"at a TTFT of about {format_time(row.ttft_s + in_time * each_s)}."
    ) + " To measure that, repeat --image." * bool(in_time)
