import nltk
import pytest

from kg2text.errors import UserError
from kg2text.keywords.part_of_speech import TAGGER_DATA, PartOfSpeechTagger


def phrases(text):
    return [text[start:end] for start, end, _ in PartOfSpeechTagger().find([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Omeprazole healed severe gastric ulcers. Pain was severe.",
            "Omeprazole|severe gastric ulcers|Pain",
        ),
        ("The 5-HT3 β-blocker in Crohn’s disease of Ménière's.", "5-HT3 β-blocker|Crohn’s disease|Ménière"),
        ('"Losec®" (12.5 ± 2%, p<0.05) in patients\' sera', "Losec|patients|sera"),
        ("塞来昔布好。", ""),
    ],
)
def test_runs_of_adjectives_and_nouns_are_keywords(word_list, text, expected):
    assert "|".join(phrases(text)) == expected


def test_missing_data_is_explained(nltk_data):
    with pytest.raises(UserError, match=f"python -m nltk.downloader {TAGGER_DATA}"):
        PartOfSpeechTagger()


def test_damaged_data_is_explained(word_list):
    next(word_list.iterdir()).write_text("{")
    with pytest.raises(UserError, match="missing or damaged"):
        PartOfSpeechTagger()


def test_with_nltks_own_data():
    try:
        nltk.data.find(f"taggers/{TAGGER_DATA}/")
    except LookupError:
        pytest.skip(f"needs NLTK's {TAGGER_DATA}")
    text = "Omeprazole healed gastric ulcers in patients with Crohn’s disease (p<0.05, n = 12, 5 ± 2%)."
    assert phrases(text) == ["Omeprazole", "gastric ulcers", "patients", "Crohn’s disease"]
