"""A program with faults to plant. It answers from whatever it has kept of the prompt.

Its arguments are NAME=VALUE. It starts for every question, so it imports next to nothing.
"""

import os
import re
import sys
import time

PATTERNS = (
    r"(?s)answer: (?P<answer>.*?)\n--",
    r"first token after (?P<ttft_ms>[\d.]+) ms",
    r"(?P<decoded_tokens>\d+) tokens at (?P<decode_tps>[\d.]+)/s",
    r"FAILED: (?P<error>.*)",
)


def kept(text, drops, window):
    if not drops or len(text) <= window:
        return text
    head = {"head": 0, "middle": window // 2, "tail": window}[drops]
    return text[:head] + text[len(text) + head - window :]


def answer(text, most):
    """It lists no more than `most` names."""
    if cue := text.partition("<|im_start|>assistant\n")[2]:
        return next(
            iter(re.findall(rf"{re.escape(cue)}( \w+)\.", text) or re.findall(r" \d{7}", text)), " No."
        )
    asked = re.findall(r"[A-Z]\w+", re.split(r"\n\n|Give the full names|Complete this", text)[-1])
    found = [re.search(rf"The visitor was ({name} \w+)\.", text) for name in asked]
    return ", ".join([each[1] for each in found if each][:most] or re.findall(r"\d{7}", text)) or "No."


def main(
    prompt=None, file="/dev/stdin", drops="", window="1200", then="", echo="", log="", reads="yes", **more
):
    """`then` is what it does with a prompt longer than `window` characters."""
    if prompt is None:
        with open(file, encoding="utf-8") as source:
            prompt = source.read()
    if log:
        with open(log, "a", encoding="utf-8") as calls:
            calls.write(f"{prompt!r}\n")
    then = then if len(prompt) > int(window) or int(more.get("context", 0)) > 512 else ""
    time.sleep(float(more.get("load_s", 0)))
    began, held = time.monotonic(), b"x" * (int(more.get("mib", 0)) * 2**20 if then else 0)
    time.sleep({"hang": 60, "slow": 2.5, "lie": 2.5, "hold": 0.4}.get(then, 0.001))
    del held
    took_ms = {"lie": 5, "zero": 0, "boast": 10**6}.get(then, (time.monotonic() - began) * 1000)
    if then == "segfault":
        os.kill(os.getpid(), 11)
    if then in ("silence", "alloc"):
        sys.exit(print("failed to allocate the cache" if then == "alloc" else "", file=sys.stderr))
    said = (
        ""
        if then == "empty"
        else answer(kept(prompt, drops, int(window)), int(more.get("most", 99)))
        if reads == "yes"
        else "No."
    )
    print(f"{prompt if echo else ''}answer: {said}\n--")
    print(f"first token after {took_ms:.3f} ms; 20 tokens at 20000/s", file=sys.stderr)
    if then == "error":
        print("FAILED: the NPU timed out", file=sys.stderr)


if __name__ == "__main__":
    main(**dict(word.split("=", 1) for word in sys.argv[1:]))
