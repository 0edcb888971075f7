"""The table of corpora in each model's card, written from the rows that it was trained on."""

from pathlib import Path

import pandas as pd

from pretrained.recipe.corpora import Corpora

_HEADING = "## Corpora"


def write_credits(card: Path, rows: pd.DataFrame, corpora: Corpora) -> None:
    """Replace the card's last section, and keep what stands above it."""
    lines = [
        "| Corpus | Rows | Source | Credit | Labelled by | Licence, as stated |",
        "|---" * 6 + "|",
    ]
    sizes = rows.groupby("source").key.nunique()
    for name, size in sizes[sizes.index.isin(corpora.meta)].items():
        meta = corpora.meta[name]
        repository = meta.get("github", {}).get("repo")
        source = f"[{repository}](https://github.com/{repository})" if repository else ""
        stated = [meta.get(field, "not stated") for field in ("citation", "labelled_by", "licence")]
        cells = [name, f"{size:,}", source, *stated]
        lines.append("| " + " | ".join(cell.replace("|", "/") for cell in cells) + " |")
    above = card.read_text("utf-8").partition(_HEADING)[0] if card.exists() else ""
    card.write_text(above + "\n".join([_HEADING, "", *lines, ""]), "utf-8", newline="\n")
