"""Posts to an imaginary delivery app, for tests and the README's picture. A model wrote them.

python -m benchmarks.made_up_posts posts.csv
"""

import random
import sys
from datetime import date, timedelta

from arabsent.tables import Table, write_table

# For each subject: things, complaints about them, and praise. A post makes two such remarks.
REMARKS = {
    "delivery": (
        "التوصيل|التوصيل|السائق|المندوب|الطلب|طلبي|مندوب التوصيل",
        "تأخر ساعتين|وصل متأخر كتير|بطيء جدا|راح لعنوان غلط|ضاع بالطريق|ما وصل لهلق|"
        "تأخيره زفت|صار له ساعة عالطريق",
        "وصل بسرعة ممتازة|سريع ورائع|وصل بالوقت، شكرا|أسرع من المتوقع",
    ),
    "food": (
        "الأكل|الأكل|الدجاج|الدجاج|البرجر|الرز|اللحم المشوي|الساندويش|الكباب",
        "بارد وبلا طعم|ناشف ومالح|محروق وسيء",
        "كتير طيب|لذيذ جدا|طعمه رائع|طازج وسخن|بيجنن|وايد لذيذ|نكهته تحفة|زاكي ومشبع",
    ),
    "app": (
        "التطبيق|التطبيق|التطبيق|البرنامج|التحديث الأخير|تسجيل الدخول|تطبيق الأندرويد",
        "يعلق كل شوي|ما يفتح|يطلع خطأ|خربان عالجوال|يفصل فجأة|عطلان وفاشل|يطفي الشاشة",
        "سهل الاستخدام|تصميمه حلو|ممتاز عالآيفون",
    ),
    "prices": (
        "السعر|السعر|الاشتراك الشهري|كود الخصم|العرض|سعر الاشتراك",
        "غالي كتير|استغلال ونصب|زاد عشرين ريال|ما يوفر ولا ريال",
        "رخيص ومناسب|وفر نص المبلغ، رائع|معقول وممتاز|أحسن من أسعار السوق|يستاهل كل ريال",
    ),
    "support": (
        "الموظف|موظف خدمة العملاء|الدعم الفني|قسم الشكاوى|رقم خدمة العملاء|الموظف",
        "ما يرد على الاتصال|سكر الخط|تجاهل الشكوى|أسلوبه سيء|غبي وقليل أدب|ما تواصل معي",
        "حل المشكلة فورا، شكرا|راقي ومتعاون|رد باحترام",
    ),
    "branches": (
        "فرع جدة|فرع الرياض|فرع عمان|فرع بيروت|الفرع الجديد|فرع المطار",
        "مسكر يوم الجمعة|موقعه بعيد",
        "متى افتتاحه؟|وين موقعه؟|يبدأ دوامه الساعة التاسعة|يفتح الشهر المقبل|شو أوقات دوامه؟",
    ),
}
COUNTRIES = ("Saudi Arabia", "Jordan", "Lebanon", "Kuwait")
DAYS = 56


def made_up_posts(count: int, seed: int = 0) -> Table:
    """Columns `date`, `country`, `subject` and `text`. In the sixth week, the app breaks."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        subject = rng.choices(list(REMARKS), weights=(5, 6, 4, 3, 3, 2))[0]
        things, complaints, praise = (words.split("|") for words in REMARKS[subject])
        verdicts = rng.choices([complaints, praise], [len(complaints) ** 2, len(praise) ** 2])[0]
        remarks = zip(rng.sample(things, 2), rng.sample(verdicts, 2), strict=True)
        day = rng.randrange(DAYS)
        if subject == "app" and verdicts is complaints and rng.random() < 0.7:
            day = min(36 + int(rng.expovariate(0.3)), DAYS - 1)
        rows.append(
            {
                "date": str(date(2025, 3, 3) + timedelta(day)),
                "country": rng.choices(COUNTRIES, weights=(4, 3, 2, 1))[0],
                "subject": subject,
                "text": "، ".join(map(" ".join, remarks)),
            }
        )
    return Table.from_rows(rows)


if __name__ == "__main__":
    write_table(made_up_posts(1500), sys.argv[1])
