"""Results as the Markdown tables that the docs hold."""

import pandas as pd


def markdown(table: pd.DataFrame, digits: int = 1) -> str:
    """The index is the first column. A missing value is an empty cell."""

    def cell(value: object) -> str:
        if pd.isna(value):
            return ""
        return f"{value:,.{digits}f}" if isinstance(value, float) else str(value)

    header = [table.index.name or "", *table.columns]
    rows = [header, ["---"] * len(header), *table.itertuples()]
    return "\n".join("| " + " | ".join(map(cell, row)) + " |" for row in rows)
