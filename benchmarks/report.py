"""Time, peak memory and page size of `arabsent report`, as a whole process. Linux and macOS only.

python -m benchmarks.report CORPORA [ROWS ...] [--folder FOLDER]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.files import measure, posts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("rows", type=int, nargs="*", default=[1_000, 100_000])
    parser.add_argument("--folder", type=Path, help="where to keep the input files between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch) / "report.html"
        for rows in arguments.rows:
            source = posts(arguments.corpora, arguments.folder or Path(scratch), rows, "csv")
            run = measure(sys.executable, "-m", "arabsent", "report", source, "-o", page)
            print(
                f"{rows:9,} rows: {run}, a page of {page.stat().st_size / 1e6:.2f} MB", flush=True
            )


if __name__ == "__main__":
    main()
