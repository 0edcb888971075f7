"""A user's list of words to look for."""

from arabsent.errors import ArabsentError, listed
from arabsent.lexicon import Lexicon
from arabsent.lexicon.entries import FIELDS
from arabsent.tables import FilePath, read_table
from arabsent.text.normalizing import has_text
from arabsent.word_lists import shipped_rows


def read_search_terms(path: FilePath) -> Lexicon:
    """A lexicon of nothing but a file's terms, each as strong as any other.

    The file has a term on each line, or is a table with a column `term`.
    """
    table = read_table(path)
    columns = {name.strip().lower(): table.texts(name) for name in table.names}
    if len(columns) == 1:
        columns = {"term": table.texts(table.names[0])}
    if "term" not in columns:
        raise ArabsentError(
            f"{path} needs one term on each line, or a column called term. It has the columns "
            f"{listed(table.names)}."
        )
    used = [name for name in ("term", "form", "arabizi") if name in columns]
    rows = [
        {name: columns[name][row].strip() for name in used} | {"score": "1"}
        for row in has_text(columns["term"]).nonzero()[0]
    ]
    if not rows:
        raise ArabsentError(f"There are no terms in {path}.")
    # The list of whole words stays, since it keeps a term from matching inside another word.
    tables = dict.fromkeys(FIELDS, ()) | {"whole_words": shipped_rows("whole_words")}
    try:
        return Lexicon.from_tables(tables | {"sentiment": rows}, {})
    except ValueError as error:
        raise ArabsentError(f"Cannot use {path}: {error}.") from None
