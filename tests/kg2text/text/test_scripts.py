import pytest

from kg2text.text.scripts import has_unspaced, is_mostly_unspaced, starts_undelimited


@pytest.mark.parametrize(
    ("text", "has", "mostly", "starts"),
    [
        ("B型肝炎", True, True, False),
        ("北京 is a very large city", True, False, True),
        ("ยาแก้ปวด", True, True, True),
        ("서울은 크다", False, False, True),
        ("Zürich", False, False, False),
        ("", False, False, False),
    ],
)
def test_the_three_questions_about_spaces(text, has, mostly, starts):
    assert (has_unspaced(text), is_mostly_unspaced(text), starts_undelimited(text)) == (has, mostly, starts)
