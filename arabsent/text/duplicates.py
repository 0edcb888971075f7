"""When two rows are the same text."""

import re

_LINKS_AND_MENTIONS = re.compile(r"https?://\S+|@\w+")


def duplicate_key(text: str) -> str:
    """A text's letters, without its links and mentions. The suite's frozen splits rest on this."""
    return "".join(filter(str.isalpha, _LINKS_AND_MENTIONS.sub("", text))) or text.strip()
