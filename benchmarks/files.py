"""Time and peak memory of `arabsent predict`, as whole processes. Linux and macOS only.

python -m benchmarks.files CORPORA [peer] [start] [formats] [flat] [xlsx] [exports]
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import xlsxwriter

from arabsent.tables import Table, read_table, write_table
from benchmarks import corpora, peers

TWEETS = ("arsas", "arsarcasm_v2", "astd", "saudi_banks", "osact4", "osact5")
FORMATS = ("csv", "tsv", "txt", "csv.gz", "parquet", "jsonl", "json", "xlsx")
PREDICT = (sys.executable, "-m", "arabsent", "predict")

# What opens each export, its line for a message, what parts two of those, and what closes it.
EXPORTS = {
    "whatsapp.txt": ("", "{date}, 21:10 - Member: {text}", "\n", "\n"),
    "telegram.json": (
        '{"name": "Group", "messages": [',
        '{{"id": {row}, "date": "{date}", "from": "Member", "text": [{quoted}, '
        '{{"type": "bold", "text": "!"}}]}}',
        ",\n",
        "]}",
    ),
    "fasttext.txt": ("", "__label__a {text}", "\n", "\n"),
    "weka.arff": (
        "@relation r\n@attribute text string\n@attribute class {a,b}\n@data\n",
        "{quoted},a",
        "\n",
        "\n",
    ),
}

PANDAS_SCRIPT = """
import sys, joblib, pandas
model, table = joblib.load(sys.argv[1]), pandas.read_csv(sys.argv[2])
probabilities = model.predict_proba(table["text"].fillna(""))
table["sentiment"] = model.classes_[probabilities.argmax(axis=1)]
table["sentiment_confidence"] = probabilities.max(axis=1).round(4)
table.to_csv(sys.argv[3], index=False)
"""
# A child's peak memory starts at its parent's, so a small process stands between them.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.cpu_seconds:6.2f} s of CPU {self.peak_mb:5.0f} MB"


def measure(*command: object) -> Run:
    """Run a command once."""
    shown = subprocess.check_output([sys.executable, "-c", METER, *map(str, command)], text=True)
    seconds, cpu_seconds, peak = map(float, shown.split())
    return Run(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def compare(commands: dict[str, tuple[object, ...]], repeats: int) -> None:
    """Run the commands in turn, and print each one's best run beside the first's."""
    runs = [[measure(*command) for command in commands.values()] for _ in range(repeats)]
    best = [min(own) for own in zip(*runs, strict=True)]
    for name, run in zip(commands, best, strict=True):
        print(f"{name:30} {run} {run.seconds / best[0].seconds:6.2f}x", flush=True)


def posts(corpora_folder: Path, folder: Path, rows: int, format: str) -> Path:
    """A file of ids, dates and distinct texts, each the halves of two real tweets."""
    path = folder / f"{rows}.{format}"
    if path.exists():
        return path
    if format != "csv":
        table = read_table(posts(corpora_folder, folder, rows, "csv"))
        write_table(Table({"text": table.columns["text"]}) if format == "txt" else table, path)
        return path
    tweets = [t.split() for name in TWEETS for t in corpora.read(corpora_folder, name).text]
    starts = [" ".join(words[: len(words) // 2]) for words in tweets]
    ends = [" ".join(words[len(words) // 2 :]) for words in tweets]
    random, texts = np.random.default_rng(0), {}
    while len(texts) < rows:
        pairs = random.integers(len(tweets), size=(rows - len(texts), 2)).tolist()
        texts |= dict.fromkeys(f"{starts[first]} {ends[second]}" for first, second in pairs)
    dates = (np.datetime64("2024-01-01") + np.arange(rows) % 365).astype(str)
    write_table(Table({"id": np.arange(rows), "date": dates, "text": list(texts)}), path)
    return path


def against_pandas(corpora_folder: Path, folder: Path, repeats: int) -> None:
    """A million rows from CSV to CSV."""
    source, model = posts(corpora_folder, folder, 1_000_000, "csv"), folder / "stock.joblib"
    if not model.exists():
        train, _ = corpora.train_and_test(corpora_folder, "arsas")
        joblib.dump(peers.stock().fit(train.text, train.label), model)
    output = folder / "scored.csv"
    ours = (*PREDICT, source, "-o", output)
    commands = {
        "predict": ours,
        "predict, three models": (*ours, "-m", "sentiment", "-m", "hate", "-m", "dialect"),
        "pandas around stock": (sys.executable, "-c", PANDAS_SCRIPT, model, source, output),
    }
    compare(commands, repeats)


def start_up() -> None:
    """The wait for one answer."""
    commands = {
        "import sklearn.linear_model": (sys.executable, "-c", "import sklearn.linear_model"),
        "predict --text": (*PREDICT, "--text", "الخدمة بتجنن"),
        "--help": (*PREDICT[:-1], "--help"),
    }
    compare(commands, repeats=7)


def each_format(corpora_folder: Path, folder: Path, formats: list[str]) -> None:
    """Each format to itself."""
    for format in formats:
        shown = f"{format:8}"
        for rows in (100_000, 1_000_000):
            source = posts(corpora_folder, folder, rows, format)
            run = measure(*PREDICT, source, "-o", folder / f"scored.{format}")
            shown += f"  {rows:,} rows: {run}"
        print(shown, flush=True)


def flat_memory(corpora_folder: Path, folder: Path) -> None:
    """A million rows against the same rows ten times over."""
    source, longer = posts(corpora_folder, folder, 1_000_000, "csv"), folder / "longer.csv"
    with longer.open("wb") as file:
        for copy in range(10):
            with source.open("rb") as part:
                header = part.readline()
                file.write(header * (copy == 0))
                shutil.copyfileobj(part, file)
    sizes = {"1,000,000 rows": source, "10,000,000 rows": longer}
    compare(
        {name: (*PREDICT, path, "-o", folder / "scored.csv") for name, path in sizes.items()}, 1
    )
    longer.unlink()


def export(source: Path, path: Path) -> Path:
    """The rows of a CSV file as the export that the name of `path` stands for."""
    opening, line, between, closing = EXPORTS[path.name]
    table = read_table(source)
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        for row, (date, text) in enumerate(zip(*map(table.texts, ("date", "text")), strict=True)):
            quoted = json.dumps(text, ensure_ascii=False)
            file.write(
                between * bool(row) + line.format(row=row, date=date, text=text, quoted=quoted)
            )
        file.write(closing)
    return path


def exports(corpora_folder: Path, folder: Path) -> None:
    """Chats and research formats, to CSV."""
    for name in EXPORTS:
        shown = f"{name:14}"
        for rows in (100_000, 1_000_000):
            source = export(posts(corpora_folder, folder, rows, "csv"), folder / name)
            shown += f"  {rows:,} rows: {measure(*PREDICT, source, '-o', folder / 'scored.csv')}"
            source.unlink()
        print(shown, flush=True)


def with_xlsxwriter(table: Table, path: Path) -> None:
    """The quickest way that XlsxWriter has: streamed, and with each column's type known."""
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, table.names)
        columns = list(map(table.values, table.names))
        writers = [sheet.write_string if type(c[0]) is str else sheet.write_number for c in columns]
        for row, cells in enumerate(zip(*columns, strict=True), 1):
            for column, cell in enumerate(cells):
                if cell is not None:
                    writers[column](row, column, cell)


def workbook_writers(corpora_folder: Path, folder: Path, repeats: int) -> None:
    """Writing 200,000 scored rows as a workbook, beside what reading and scoring them takes."""
    source, scored = posts(corpora_folder, folder, 200_000, "csv"), folder / "scored.parquet"
    print(f"{'predict, to Parquet':20} {measure(*PREDICT, source, '-o', scored)}")
    table, output = read_table(scored), folder / "scored.xlsx"
    seconds: dict[str, list[float]] = {"arabsent": [], "XlsxWriter": []}
    sizes = {}
    for _ in range(repeats):
        for name, write in zip(seconds, (write_table, with_xlsxwriter), strict=True):
            start = time.process_time()
            write(table, output)
            seconds[name].append(time.process_time() - start)
            sizes[name] = output.stat().st_size
    for name, runs in seconds.items():
        print(f"{name:20} {min(runs):6.2f} s of CPU, a file of {sizes[name] / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help="All of them, by default.")
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="Keep the generated files here for next time.")
    arguments = parser.parse_args()
    measure(*PREDICT, "--text", "حلو")  # The first run compiles.
    with tempfile.TemporaryDirectory() as temporary:
        places = arguments.corpora, arguments.folder or Path(temporary)
        parts = {
            "peer": lambda: against_pandas(*places, arguments.repeats),
            "start": start_up,
            "formats": lambda: each_format(*places, arguments.formats),
            "flat": lambda: flat_memory(*places),
            "xlsx": lambda: workbook_writers(*places, arguments.repeats),
            "exports": lambda: exports(*places),
        }
        for part in arguments.parts or parts:
            parts[part]()


if __name__ == "__main__":
    main()
