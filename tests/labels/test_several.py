import pytest

from arabsent.labels.several import fold_sets, holds_several


@pytest.mark.parametrize(
    ("cells", "several"),
    [
        (["price,delivery", "delivery,price"], True),
        (["price; delivery", "price", "staff"], True),
        (["سعر، توصيل", "سعر"], True),
        (["['price', 'staff']", "['staff']", "[]"], True),
        (["1,3", "3", "2|3"], True),
        (["Arts, culture", "Sport"], False),
        (["Science, health", "Science, space", "Sport"], False),
        (["4,5", "4", "5", "3,5"], False),
        (["good", "bad", ""], False),
    ],
)
def test_a_list_of_labels_is_told_from_a_name_with_a_comma(cells, several):
    assert holds_several(cells) == several


def test_order_case_and_spacing_do_not_matter():
    cells = ["price,delivery", " Delivery ; price,price", "delivery", "None", "[]"]
    assert fold_sets(cells) == ["delivery,price", "delivery,price", "delivery", "none", "none"]
