"""Finding the topics of a file."""

from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    check_table_output,
    find_column,
    read_table,
    write_table,
)
from arabsent.topics import TopicModel

_NO_KEYWORDS = "none, since no word recurs in enough of its texts"


def find_topics(
    path: FilePath,
    output: FilePath | None = None,
    model: TopicModel | None = None,
    reading: Reading = AUTOMATIC,
) -> TopicModel:
    """Fit a topic model to a file's texts.

    With `output`, write every row with the columns `topic`, `topic_name`, `theme` and
    `theme_name`, which are empty for a row that has no topic.
    """
    if output is not None:
        check_table_output(output, path)
    table = read_table(path, reading)
    model = (model or TopicModel()).fit(table.texts(find_column(table, "text", reading)))
    if output is not None:
        added: dict[str, list[int | str | None]] = {}
        for kind, subjects, labels in (
            ("topic", model.topics_, model.labels_.tolist()),
            ("theme", model.themes_, model.theme_of(model.labels_).tolist()),
        ):
            names = {subject.number: subject.name for subject in subjects}
            added[kind] = [label if label in names else None for label in labels]
            added[f"{kind}_name"] = [names.get(label) for label in labels]
        write_table(table.with_columns(added), output)
    return model


def format_topics(model: TopicModel) -> str:
    """A fitted model's themes and topics, for a terminal."""
    total, lines = len(model.labels_), []
    for theme in model.themes_:
        lines.append(f"Theme {theme.number}: {theme.name or 'various subjects'}")
        for topic in model.topics_:
            if topic.theme == theme.number:
                kind = ", near-identical" if topic.is_flood else ""
                share = f"{topic.size:,} of {total:,} texts ({topic.size / total:.1%}){kind}"
                lines.append(f"  Topic {topic.number}: {share}")
                lines.append(f"    keywords: {' '.join(topic.keywords) or _NO_KEYWORDS}")
                lines += [f"    phrases:  {' | '.join(topic.phrases)}"] * bool(topic.phrases)
        lines.append("")
    unassigned = int((model.labels_ < 0).sum())
    lines.append(
        f"Texts without a topic: {unassigned:,}. Coherence (NPMI): {model.coherence_:.3f}."
    )
    return "\n".join(lines)
