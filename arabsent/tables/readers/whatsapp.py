"""A WhatsApp chat, as Android and iPhone export it."""

import re
from collections.abc import Iterator

from arabsent.errors import ArabsentError, Setting
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.tables.readers.text import Text
from arabsent.tables.table import Table
from arabsent.word_lists import pattern_of

_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_UNMARKED = dict.fromkeys(map(ord, _MARKS)) | {0xA0: " ", 0x202F: " "}
_M = f"[{_MARKS}]*"

# The phone's language sets the order, the digits, and the words between and after these.
_DAY = rf"\d{{1,4}}{_M}[./-] ?{_M}\d\d?{_M}[./-] ?{_M}\d{{1,4}}"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d)?"
_SPACE = "[ \xa0\u202f]"
_WORDS = r"[^\d\n:\[\]]{0,16}?"
_STYLES = [
    re.compile(rf"^{_M}{opening}{_M}({first}{_WORDS}{second}{_WORDS}){closing}", re.MULTILINE)
    for opening, closing in (
        (r"\[", rf"\]{_SPACE}"),
        ("", f"{_SPACE}[-–]{_SPACE}"),
    )  # iPhone, then Android.
    for first, second in ((_DAY, _TIME), (_TIME, _DAY))
]
_SENDER = re.compile(rf"([^\n]{{1,100}}?):(?:{_SPACE}|$)", re.MULTILINE)

_STAND_IN = pattern_of("chat stand-in")
_FIRST_LINE = re.compile(rf"{_M}{_STAND_IN}\.?{_M}$", re.MULTILINE | re.IGNORECASE)
_AT_THE_END = re.compile(
    rf"(?:[\u200e\u200f](?:<[^<>\n]+>|{_STAND_IN})|{pattern_of('chat edit')}){_M}\Z", re.IGNORECASE
)
_FILE_NAME = re.compile(r"[^\n]+\.[a-z]{2,4}\d?(?: • [^\n]*)?")
# An iPhone files its notices under a sender, after a direction mark. Arabic that people paste
# often starts with such a mark too, so there the words must be the app's as well.
_IPHONE_NOTICE = re.compile(rf"\u200e.*[A-Za-z]|[\u200e\u200f]{pattern_of('chat notice')}")


def chat_style(sample: str) -> re.Pattern[str] | None:
    """How each message starts, if this is a chat. A stamp in another style was pasted."""
    for style in _STYLES:
        if style.match(sample.lstrip()):
            stamps = style.finditer(sample)
            if any(_SENDER.match(sample, stamp.end()) for stamp in stamps):
                return style
    return None


def read_whatsapp(text: Text) -> Iterator[Table]:
    """Give a row for each message. What the app wrote itself is its `notice`, and is not judged."""
    style = chat_style(text.sample)
    if style is None:
        raise ArabsentError(
            "it does not start as a WhatsApp chat does, with a date and a time. To read a text a "
            "line, give {setting}.",
            "damaged_file",
            setting=Setting("format", "txt"),
        )
    is_iphone, rest = style in _STYLES[:2], ""
    for block in text.blocks():
        lines = rest + block.data.decode().replace("\r\n", "\n").replace("\r", "\n")
        stamps = list(style.finditer(lines))
        last = stamps[-1].start() if stamps else 0  # That message may go on in the next block.
        if len(rest := lines[last:]) > MAX_TEXT_CHARACTERS:
            raise ArabsentError(
                "a message near line {line:,} is longer than the limit of {limit:,} characters.",
                "line_too_long",
                line=block.line,
                limit=MAX_TEXT_CHARACTERS,
            )
        if len(stamps) > 1:
            yield _messages(style.split(lines[:last]), is_iphone)
    yield _messages(style.split(rest), is_iphone)


def _messages(parts: list[str], is_iphone: bool) -> Table:
    dates = [stamp.translate(_UNMARKED).strip() for stamp in parts[1::2]]
    rows = [_parted(entry.rstrip("\n "), is_iphone) for entry in parts[2::2]]
    senders, messages, notices = map(list, zip(*rows, strict=True))
    return Table({"date": dates, "sender": senders, "message": messages, "notice": notices})


def _parted(entry: str, is_iphone: bool) -> tuple[str, str, str]:
    """An entry's sender, what the sender wrote, and what the app did."""
    named = _SENDER.match(entry)
    # A colon within quotes belongs to a notice, such as that of a group's new name.
    if named is None or sum(map(named[1].count, '"“”«»')) % 2:
        return "", "", entry.translate(_UNMARKED)
    message, notice = entry[named.end() :], ""
    if stand_in := _FIRST_LINE.match(message):  # Android puts a caption on the next line.
        message, notice = message[stand_in.end() + 1 :], stand_in[0]
    elif is_iphone and _IPHONE_NOTICE.match(message):
        message, notice = "", message
    if ending := _AT_THE_END.search(message, max(len(message) - 300, 0)):
        message, notice = message[: ending.start()].rstrip(), f"{notice} {ending[0]}"
        if _FILE_NAME.fullmatch(message):
            message, notice = "", message + notice
    sender = named[1].translate(_UNMARKED).removeprefix("~").strip()
    return sender, message, notice and notice.translate(_UNMARKED).strip()
