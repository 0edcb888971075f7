"""Small text files for the tests of reading."""

import csv
import io

from arabsent.tables import Reading, Upload, read_table

ROWS = [
    ["007", "الخدمة حلوة, كتير", "positive"],
    ["1234567890123456789", 'قال "مش طيب"; وراح', "negative"],
    ["3", "ktir 7elo el akel", "positive"],
    ["4", "سطر\nوسطر تاني", "None"],
    ["5", "الطلب تأخر ساعتين", "negative"],
]


HEADER = ["id", "text", "label"]


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def upload(content, name="a.csv"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def rows_of(content, name="a.csv", **options):
    table = read_table(upload(content, name), Reading(**options))
    return [list(row) for row in zip(*map(table.texts, table.names), strict=True)]


ANSWERS = ["الموظفين لطاف كتير", "الانتظار طويل عند الكاشير", "السعر مناسب للجودة"]


TWEETS = [f"هاي تغريدة رقم {n} عن الخدمة والاسعار" for n in range(30)]
