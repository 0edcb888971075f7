"""What is particular to the JSON of one source: how to tell it, and how to mend an object of it."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

Object = dict[str, Any]

# Lists that APIs put beside their records, and that hold texts of their own.
SIDE_LISTS = (("includes",), ("errors",))


def _telegram(message: Object) -> Object:
    """A text with a link or a style is a list of strings and of objects that have a `text`."""
    if type(message.get("text")) is list and "date" in message:
        pieces = [each["text"] if type(each) is dict else each for each in message["text"]]
        message["text"] = "".join(pieces)
    return message


def _x(post: Object) -> Object:
    """A long post's `text` is cut short, and so is that of a repost."""
    if "id" in post or "id_str" in post:
        long = post.get("note_tweet") or post.get("extended_tweet") or {}
        text = long.get("full_text") or long.get("text") or post.get("full_text") or post["text"]
        if reposted := post.get("retweeted_status"):
            credit, colon, _ = text.partition(": ")
            text = credit + colon + reposted["full_text"] if colon else text
        post["full_text"] = text
    return post


def _meta_bytes(value: Any) -> Any:
    """Facebook and Instagram store each byte of UTF-8 as a character of Latin-1."""
    if type(value) is str and not value.isascii():
        with suppress(UnicodeError):
            return value.encode("latin-1").decode()
    return list(map(_meta_bytes, value)) if type(value) is list else value


def _meta(value: Object) -> Object:
    return {_meta_bytes(key): _meta_bytes(cell) for key, cell in value.items()}


def _facebook(post: Object) -> Object:
    """The `data` of a post or a comment is a list of objects that each hold one of its fields."""
    if "timestamp" in post and type(post.get("data")) is list:
        fields = [field for part in post["data"] for field in part.items()]
        if len(dict(fields)) == len(fields):
            post["data"] = dict(fields)
    return post


def _label_studio(task: Object) -> Object:
    """Each question's choices lie in the results of the annotations that were not skipped."""
    chosen: dict[str, list[Any]] = {}
    for annotation in task.get("annotations") or task.get("completions") or ():
        for result in () if annotation.get("was_cancelled") else annotation["result"]:
            if result["type"] in ("choices", "rating"):
                answer = result["value"][result["type"]]
                answers = chosen.setdefault(f"label.{result['from_name']}", [])
                answers += answer if type(answer) is list else [answer]
    return task | {name: list(dict.fromkeys(answers)) for name, answers in chosen.items()}


# Each source's mending, and the strings that show that a file may need it.
_SOURCES: dict[Callable[[Object], Object], tuple[str, ...]] = {
    _meta: ("\\u00d8\\u00", "\\u00d9\\u00", "\\u00f0\\u009f", '"sender_name"'),
    _facebook: ('"data": [', '"data":['),
    _telegram: ('"text": [', '"text":['),
    _x: ('"truncated"', '"extended_tweet"', '"note_tweet"', '"retweeted_status"'),
    _label_studio: ('"from_name"',),
}
# A pattern whose choices all start alike is far quicker than a search for each of them.
_SIGNS = [
    re.compile("|".join(re.escape(s) for s in chain(*_SOURCES.values()) if s[0] == first))
    for first in '"\\'
]


class Mending:
    """Mends each object as the sources that the file has so far shown signs of need."""

    def __init__(self) -> None:
        self._steps: list[Callable[[Object], Object]] = []

    def is_needed_for(self, text: str) -> bool:
        """Look for signs in some more of the file."""
        seen = {sign for pattern in _SIGNS for sign in pattern.findall(text)}
        self._steps = [
            step for step, signs in _SOURCES.items() if step in self._steps or seen & set(signs)
        ]
        return bool(self._steps)

    def __call__(self, value: Object) -> Object:
        for step in self._steps:
            try:  # noqa: SIM105 (This runs for every object, and `suppress` is slow.)
                value = step(value)
            except (LookupError, TypeError, AttributeError):
                pass  # It only looks like that source's, so it stays as it is.
        return value
