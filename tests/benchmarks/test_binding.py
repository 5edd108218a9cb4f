import pytest

from benchmarks.binding import _each_dose_has_its_word, _each_subject_has_its_object

BORN = [("Anna", "birth place", "Madrid"), ("Buzz", "birth place", "Boston")]
DOSES = [("bapril", "usual dose", "200 mg"), ("bapril", "maximum daily dose", "5 mg")]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Buzz was born in Boston and Madrid is the birthplace of Anna.", True),
        ("Anna was born in Boston. Buzz was born in Madrid.", False),
        ("Anna was born. Madrid is where Buzz was born. Boston too.", False),
        ("Anna was born in Madrid.", False),
        ("Anna was born in Madrid. Buzz was born in Boston. Anna was born in Madrid.", False),
    ],
)
def test_the_judge_of_pairs(text, right):
    assert _each_subject_has_its_object(BORN, text) == right


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("bapril is typically dosed at 200 mg and has a maximum daily dose of 5 mg.", True),
        ("bapril is typically dosed at 5 mg and has a maximum daily dose of 200 mg.", False),
        ("bapril is typically dosed at 3,200 mg and has a maximum daily dose of 5 mg.", False),
        ("It is typically dosed at 200 mg and has a maximum daily dose of 5 mg.", False),
    ],
)
def test_the_judge_of_doses(text, right):
    assert _each_dose_has_its_word(DOSES, text) == right
