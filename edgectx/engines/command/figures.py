"""What the board showed while a program ran: its memory and the conditions. No I/O here."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from edgectx.agent.memory import duplicate_bytes
from edgectx.core.sample_data import Json
from edgectx.engines.command.caller import Call
from edgectx.engines.server import readings
from edgectx.engines.server.readings import Reading
from edgectx.util.units import KIB

# Processes that hold less of the model than this have handed it to an NPU, a GPU or a daemon.
_MIN_SHARE_OF_MODEL = 0.5


def _readings(call: Call) -> list[Reading]:
    """The last are taken after the program's end, and must not undo its count of faults."""
    taken = call.look.readings
    faults = accumulate((each.major_faults for each in taken), max)
    return [replace(each, major_faults=count) for each, count in zip(taken, faults, strict=True)]


def _peak_bytes(call: Call) -> int:
    return max(max(each.high_water, each.resident + each.swap) for each in call.look.readings) * KIB


def _fall_bytes(conditions: Json) -> int:
    return int((conditions["available_before_bytes"] or 0) - (conditions["lowest_available_bytes"] or 0))


def where_memory_shows(call: Call, model_bytes: int, loaded: Json) -> Json:
    """From a load. An NPU's or a GPU's memory shows only in what the system loses."""
    conditions, least = readings.conditions(_readings(call)), model_bytes * _MIN_SHARE_OF_MODEL
    holds_model = bool(model_bytes) and _peak_bytes(call) >= least
    lost = _fall_bytes(conditions) + readings.mapped_since_start(conditions)
    seen = holds_model or (conditions["lowest_available_bytes"] is not None and lost >= max(1, least))
    # With no layer there, a GPU build still puts large batches on it.
    only_the_cpu = loaded["effective"]["gpu_layers"] == 0 and not loaded["device_bytes"]
    unknown = "neither the program's processes nor the fall in available memory hold the model"
    return {
        "memory_unknown": None if seen else unknown,
        "device_memory": not (only_the_cpu and holds_model),
        "weights_elsewhere": not holds_model,
    }


def _watched(call: Call, loaded: Json, model_bytes: int) -> Json:
    taken = _readings(call)
    conditions = readings.conditions(taken) | {
        "governor": call.look.governor,
        "power_mode": call.look.power_mode,
    }
    data: Json = {"conditions": conditions, "trace": readings.trace(taken)}
    if not loaded["memory_unknown"]:
        mapped = min(model_bytes, max(each.file_backed for each in taken) * KIB)
        data["memory"] = readings.memory(
            taken, duplicate_bytes(mapped, model_bytes, loaded["repacked_bytes"]), 0
        )
        data["memory"] |= {"gpu_pool": call.gpu_pool} if call.gpu_pool else {}
        if loaded["weights_elsewhere"]:
            data["memory"]["mapped_since_start_bytes"] = readings.mapped_since_start(conditions)
    return data


def watched(calls: Sequence[Call], loaded: Json, model_bytes: int) -> Json:
    """Of a step's calls, the one that took the most memory stands for them all."""

    def taken_bytes(data: Json) -> int:
        memory = data.get("memory", {})
        fall = _fall_bytes(data["conditions"]) + memory.get("gpu_pool", {}).get("bytes", 0)
        return int(max(memory.get("peak_bytes", 0), fall if loaded["device_memory"] else 0))

    data = max((_watched(call, loaded, model_bytes) for call in calls), key=taken_bytes)
    data["conditions"]["elapsed_s"] = sum(call.look.readings[-1].ticks for call in calls) / 100
    return data
