"""What people call their columns, in English, Arabic and French."""

import re
from functools import lru_cache

from arabsent.labels.spellings import plain_spelling

_WORD_BREAK = re.compile(r"[\W_]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """A heading's words, in plain spelling and without the Arabic article."""
    words = _WORD_BREAK.split(plain_spelling(_CAMEL_CASE.sub(" ", name[:200])))
    return tuple(word.removeprefix("ال") for word in words if word)


def _names(listed: str) -> frozenset[tuple[str, ...]]:
    return frozenset(map(name_words, listed.split(",")))


# For each role, groups of names from the surest down. A name beats those of later groups.
NAMES = {
    "text": (
        _names("full text"),  # X's `text` is cut short where there is a `full_text`.
        _names(
            "text, texts, tweet, tweets, comment, comments, review, reviews, post, posts, content,"
            "message, body, sentence, feedback, feed, opinion, tweet text, comment text,"
            "review text, post text, review body, raw content, texte, commentaire, avis,"
            "نص, نصوص, تعليق, تعليقات, تغريدة, تغريدات, منشور, منشورات, مراجعة, مراجعات, محتوى,"
            "رسالة, جملة, رأي, نص التعليق, نص التغريدة, نص المنشور, نص المراجعة, نص الرسالة"
        ),
    ),
    "label": (
        _names("label, labels, class, gold, annotation, classe, étiquette, تصنيف, صنف, وسم"),
        _names("sentiment, polarity, hate, offensive, مشاعر, شعور, قطبية, انطباع, كراهية, إساءة"),
        _names("category, target, rating, stars, فئة, تقييم, نجوم"),
    ),
    "date": (
        _names(
            "date, datetime, timestamp, created at, created time, published at, posted at,"
            "تاريخ, تاريخ النشر, طابع زمني"
        ),
        _names("time, day, created, published, posted, وقت, يوم"),
    ),
}
# These mark a header row, and are never taken for a role on account of their content.
OTHER_NAMES = _names(
    "id, index, name, user, username, user name, screen name, author, country, city, location,"
    "term, word, note, notes, url, link, email, phone, platform, lang, language, likes,"
    "رقم, معرف, اسم, مستخدم, اسم المستخدم, كاتب, بلد, دولة, مدينة, رابط, منصة, كلمة"
)
_LABELS_TOO = _names("hate, offensive, كراهية, إساءة")


def is_named(heading: str, role: str) -> bool:
    """Whether a heading is one of the usual names for a role."""
    return any(name_words(heading) in group for group in NAMES[role])


def is_known(heading: str) -> bool:
    """Whether a cell is a usual name for a column of any kind, and not a usual label too."""
    if name_words(heading) in _LABELS_TOO:
        return False
    return name_words(heading) in OTHER_NAMES or any(is_named(heading, role) for role in NAMES)


def hints_at(heading: str, role: str) -> bool:
    """Whether a heading holds a usual name among other words, as `Majority_Label` does."""
    return any(is_named(word, role) for word in name_words(heading))
