"""Time and memory of using a large pretrained vector file, against loading it with gensim.

Usage: python -m benchmarks.vector_files FOLDER {binary,text,fasttext} [--words N] [--skip-gensim]

It writes a file of made-up words and random vectors, several gigabytes large, and removes it again.
"""

import argparse
import multiprocessing
import resource
import struct
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np

DIMENSIONS = 300
LETTERS = "بتجحدرزسشصطعغفقكلمنهوي"


def made_up_words(count: int) -> list[str]:
    return ["".join(letters) for letters in islice(product(LETTERS, repeat=6), 0, 7 * count, 7)]


def write_file(path: Path, kind: str, count: int) -> None:
    words = [word.encode() for word in made_up_words(count)]
    block = np.random.default_rng(0).normal(0, 0.1, (1000, DIMENSIONS)).astype("<f4")
    with path.open("wb") as file:
        if kind == "fasttext":  # As many buckets as words, and 5-grams, as in Facebook's files.
            settings = (DIMENSIONS, 5, 5, 5, 10, 1, 2, 1, count, 5, 5, 100, 1e-4)
            file.write(
                struct.pack("<14i d 3i 2q", 793712314, 12, *settings, count, count, 0, 1, -1)
            )
            file.writelines(word + struct.pack("<bqb", 0, 5, 0) for word in words)
            for rows in (2 * count, count):
                file.write(struct.pack("<?2q", False, rows, DIMENSIONS))
                file.writelines(block.tobytes() for _ in range(rows // len(block)))
            return
        rows = [row.tobytes() for row in block]
        if kind == "text":
            rows = [" ".join(f"{number:.4f}" for number in row).encode() for row in block]
        file.write(f"{count} {DIMENSIONS}\n".encode())
        file.writelines(b"%s %s\n" % pair for pair in zip(words, cycle(rows), strict=False))


def measure(side: str, path: Path, kind: str, texts: list[str]) -> str:
    if side == "arabsent":
        from arabsent.features.embeddings import WordVectorizer

        vectorizer, started = WordVectorizer(path), time.perf_counter()
        vectorizer.fit(texts)
    else:
        from gensim.models import KeyedVectors, fasttext

        started = time.perf_counter()
        if kind == "fasttext":
            fasttext.load_facebook_vectors(str(path))
        else:
            KeyedVectors.load_word2vec_format(str(path), binary=kind == "binary")
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{side:9} {seconds:6.1f} s {megabytes:7,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kind", choices=["binary", "text", "fasttext"])
    parser.add_argument("--words", type=int, default=2_000_000, help="A multiple of 1,000.")
    parser.add_argument("--skip-gensim", action="store_true")
    arguments = parser.parse_args()
    kind, context = arguments.kind, multiprocessing.get_context("spawn")
    texts = made_up_words(arguments.words)[::100]  # Words from all through the file.
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        write_file(path := Path(folder, "vectors"), kind, arguments.words)
        print(f"{kind}, {arguments.words:,} words, {path.stat().st_size / 1e9:.1f} GB")
        for side in ["arabsent"] if arguments.skip_gensim else ["arabsent", "gensim"]:
            with ProcessPoolExecutor(1, context) as pool:  # A new process has its own peak memory.
                print(pool.submit(measure, side, path, kind, texts).result(), flush=True)


if __name__ == "__main__":
    main()
