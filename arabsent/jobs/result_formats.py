"""Results as terminal text, Markdown, LaTeX, JSON or a flat table."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from arabsent.metrics.display import format_scores, format_table
from arabsent.metrics.scores import OVERALL, SPECIAL
from arabsent.tables import Table
from arabsent.validation.results import P_VALUE_NOTE, Leaderboard, Result, leaderboards, means

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "*": "{*}", "±": r"$\pm$", '"': "''"}
)


def as_text(results: Sequence[Result]) -> str:
    """The results for a terminal."""
    return "\n\n".join(
        "\n".join([title, *([format_table(rows)] if rows[1:] else []), *notes])
        for title, rows, notes in _sections(results)
    )


def as_detailed_text(results: Sequence[Result]) -> str:
    """Each result in full for a terminal, then side by side if there are several."""
    blocks = []
    for result in results:
        title = f"{result.title} on {result.dataset}"
        notes = Leaderboard(result.dataset, result.protocol, [replace(result, p_value=None)]).notes
        blocks.append("\n".join([title, *notes]))
        if result.scores:
            blocks.append(format_scores(result.scores))
    if len(results) > 1:
        blocks += [format_table(board.summary()) for board in leaderboards(results)]
        blocks += [P_VALUE_NOTE] * any(result.p_value is not None for result in results)
    return "\n\n".join(blocks)


def as_markdown(results: Sequence[Result]) -> str:
    """The results as Markdown tables."""
    blocks = []
    for title, rows, notes in _sections(results):
        lines = [f"| {' | '.join(map(_literal, row))} |" for row in rows]
        lines.insert(1, "|---|" + "---:|" * (len(rows[0]) - 1))
        blocks += [f"## {_literal(title)}", "\n".join(lines), *map(_literal, notes)]
    return "\n\n".join(blocks) + "\n"


def as_latex(results: Sequence[Result]) -> str:
    """A table for each test, for a paper that loads `booktabs`. The best pipeline is in bold."""
    blocks = []
    for title, rows, notes in _sections(results):
        # Timings depend on the machine, and with each class's F1 the table would outgrow the page.
        kept = [n for n, name in enumerate(rows[0]) if not re.match(r"F1 |fit \(|texts/", name)]
        header, *body = ([_latex(row[n]) for n in kept] for row in rows)
        if not body:
            continue
        body[0][:2] = [rf"\textbf{{{cell}}}" for cell in body[0][:2]]
        lines = [f"    {' & '.join(row)} \\\\" for row in (header, *body)]
        blocks += [
            r"\begin{table}",
            r"  \centering",
            rf"  \caption{{{_latex(' '.join([f'{title}.', *notes]))}}}",
            rf"  \begin{{tabular}}{{l{'r' * (len(kept) - 1)}}}",
            *(r"    \toprule", lines[0], r"    \midrule", *lines[1:], r"    \bottomrule"),
            r"  \end{tabular}",
            "\\end{table}\n",
        ]
    return "\n".join(blocks)


def as_json(results: Sequence[Result]) -> str:
    """The results as a JSON array, with the intervals and confusion matrices."""
    return json.dumps([result.as_dict() for result in results], ensure_ascii=False, indent=1) + "\n"


def as_table(results: Sequence[Result]) -> Table:
    """The results as a flat table, with one row for each dataset and pipeline."""
    rows = []
    for result in results:
        whole = result.as_dict()
        row = {name: whole[name] for name in ("dataset", "pipeline", "protocol", "tested_on")}
        for name in ("macro_f1", *OVERALL):
            row[name] = whole.get(name)
        for name in ("macro_f1", "accuracy", "auc"):
            ends = whole.get("intervals", {}).get(name, (None, None))
            row[f"{name}_low"], row[f"{name}_high"] = ends
        for name in whole:
            if name in (*SPECIAL, "p_value") or name.endswith("_sd"):
                row[name] = whole[name]
        row["test_rows"] = whole.get("rows")
        for name in ("train_rows", "fit_seconds", "texts_per_second", "knowledge", "error"):
            row[name] = whole[name]
        row["notes"] = " ".join(result.notes)
        for label, figures in whole.get("per_class", {}).items():
            row |= {f"{name}:{label}": value for name, value in figures.items()}
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    return Table({name: [row.get(name) for row in rows] for name in names})


def _sections(results: Sequence[Result]) -> list[tuple[str, list[list[str]], list[str]]]:
    sections = [
        (f"{board.dataset}: {board.caption}", board.summary(), board.notes)
        for board in leaderboards(results)
    ]
    if rows := means(results):
        sections.append((f"Over {len(sections)} tests", rows, []))
    return sections


def _latex(text: str) -> str:
    """Text that LaTeX shows as it is."""
    if re.fullmatch(r"[\d.]+-[\d.]+", text):
        return text.replace("-", r"\textendash{}")
    return " ".join(text.split()).translate(_LATEX)


def _literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(
        r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^#", r"\\\g<0>", " ".join(text.split())
    )
