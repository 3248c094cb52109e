"""Do the quality checks tell a broken model from a healthy one, whatever the seed?

Usage: .venv/bin/python scripts/check_quality.py [SEED ...]

A wrong RoPE base must be caught between 1k and 3k by each check alone; the healthy model must pass 4k.
"""

import sys
from pathlib import Path

from tabulate import tabulate

import edgectx

MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


def check(model: Path, seed: int) -> dict[str, object]:
    def measure(lengths: str, checks: str, rope: float | None = None) -> edgectx.Result:
        options = edgectx.Options(model=model, lengths=lengths, checks=checks, seed=seed, rope_freq_base=rope)
        return edgectx.measure(options)

    broken = {name: measure("2k,4k", name, 10000).verdict.max_context for name in ("perplexity", "needle")}
    healthy = measure("4k", "perplexity,needle")
    row = healthy.lengths[-1]
    caught = all(1024 <= (length or 0) <= 3072 for length in broken.values())
    return {
        "seed": seed,
        **{f"broken, by {name}": length for name, length in broken.items()},
        "healthy": healthy.verdict.max_context,
        "perplexity ratio": row.perplexity_ratio,
        "needle ratio": row.needles and row.needles["ratio"],
        "as expected": caught and healthy.verdict.max_context == 4096,
    }


def main() -> None:
    model, rows = edgectx.prepare_model(MODEL, "Q4_0"), []
    for seed in map(int, sys.argv[1:] or range(5)):
        rows.append(check(model, seed))
        print(rows[-1], file=sys.stderr)
    print(tabulate(rows, headers="keys", floatfmt=".2f"))
    sys.exit(not all(row["as expected"] for row in rows))


if __name__ == "__main__":
    main()
