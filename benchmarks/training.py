"""Time `arabsent train` from start to finish, on distinct texts made from the corpora's words.

Usage: python -m benchmarks.training CORPORA [--rows N] [OPTIONS OF TRAIN]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import train_and_test

SOURCES = ("arsarcasm_v2", "arsas", "saudi_banks", "arsentd_lev", "astd")


def spliced_rows(corpora: Path, count: int) -> pd.DataFrame:
    """The first half of one tweet and the second half of another of its class, no two alike."""
    pool = pd.concat(train_and_test(corpora, name)[0] for name in SOURCES)
    rng, parts = np.random.default_rng(0), []
    for label, rows in pool.groupby("label"):
        words = [text.split() for text in rows.text]
        heads = [" ".join(each[: len(each) // 2]) for each in words]
        tails = [" ".join(each[len(each) // 2 :]) for each in words]
        pairs = rng.integers(len(rows), size=(2 * count * len(rows) // len(pool), 2))
        texts = [f"{heads[first]} {tails[second]}" for first, second in pairs]
        parts.append(pd.DataFrame({"text": texts, "label": label}))
    return pd.concat(parts).drop_duplicates("text").sample(count, random_state=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--rows", type=int, default=400_000)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "rows.csv"), Path(folder, "model.arabsent")
        spliced_rows(arguments.corpora, arguments.rows).to_csv(table, index=False)
        command = [sys.executable, "-m", "arabsent", "train", table, "-o", model, *options]
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(
            f"{arguments.rows:,} rows: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of "
            f"CPU), {megabytes:,.0f} MB of memory, a file of {model.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()
