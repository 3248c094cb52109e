"""What one very long prompt costs the host, beside one a tenth as long and one tokenizing of it.

Usage: .venv/bin/python -m scripts.benchmark_prompts MODEL.gguf [--tasks needle,cwe] [--language zh]
"""

import argparse
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tabulate import tabulate

from edgectx.checks.benchmarks.tasks.catalog import GENERATED_TASKS, open_task
from edgectx.core.samples import Unmeasured
from edgectx.model.facts import open_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.template import ChatTemplate

MILLION = 2**20


def build(model: Path, name: str, language: str, length: int) -> tuple[float, float, float]:
    """CPU seconds to build the prompt, the process's peak in MiB, and seconds to tokenize the prompt once."""
    tokenizer = GgufTokenizer(model)
    frame = chat_frame(open_model(model).metadata.get("tokenizer.chat_template"), tokenizer)
    task = open_task(name, load_corpus(None, language), frame, tokenizer)
    began = time.process_time()
    questions = task.questions(length, 1)
    built, peak_mib = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    if isinstance(questions, Unmeasured):
        raise SystemExit(questions.reason)
    tokens = ChatTemplate(frame, tokenizer).tokens(questions[0].message, questions[0].answer_prefix)
    filled = len(tokens) + questions[0].answer_tokens
    if not 0.98 * length <= filled <= length:
        raise SystemExit(f"{name} fills {filled} of {length} tokens")
    return built - began, peak_mib, time.process_time() - built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--tasks", default=",".join(GENERATED_TASKS))
    parser.add_argument("--language", default="en")
    flags = parser.parse_args()
    rows = []
    # A fresh process for each, so that each has its own peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in flags.tasks.split(","):
            tenth, whole = (
                pool.submit(build, flags.model, name, flags.language, length).result()
                for length in (MILLION // 10, MILLION)
            )
            rows.append([name, whole[0], whole[1], tenth[0] / whole[0], whole[0] / whole[2]])
    headers = ["task", "1M, CPU s", "peak, MiB", "a tenth / 1M", "1M / one tokenizing"]
    print(tabulate(rows, headers, floatfmt=("", ".1f", ".0f", ".2f", ".1f")))


if __name__ == "__main__":
    main()
