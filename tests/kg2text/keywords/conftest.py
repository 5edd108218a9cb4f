import json
from random import Random

import pytest

from kg2text.keywords.part_of_speech import TAGGER_DATA
from kg2text.models.pretrained.hub import import_transformers

DRUGS = ["aspirin", "Morphine", "folic acid", "Zürichol", "vitamin-k"]
DISEASES = ["pain", "renal failure", "rash", "acid reflux"]
WORDINGS = [
    "We gave {Chemical} for {Disease}.",
    "The {Disease} was ({Chemical})-induced.",
    "We saw no {Disease}.",
]
VOCABULARY = (
    "[PAD] [UNK] [CLS] [SEP] [MASK] . ( ) - we gave for the was induced saw no "
    "as ##pi ##rin morph ##ine folic acid zurich ##ol vitamin k pain renal failure rash reflux"
)


def write_pubtator(path, count, seed):
    random, lines = Random(seed), []
    for pmid in range(1, count + 1):
        text, mentions = "Trial.", []
        for wording in random.choices(WORDINGS, k=3):
            text += " "
            for part in wording.replace("}", "{").split("{"):
                if names := {"Chemical": DRUGS, "Disease": DISEASES}.get(part):
                    name = random.choice(names)
                    mentions.append(f"{pmid}\t{len(text)}\t{len(text) + len(name)}\t{name}\t{part}\t-1")
                text += name if names else part
        lines += [f"{pmid}|t|Trial.", f"{pmid}|a|{text.removeprefix('Trial. ')}", *mentions, ""]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def mention_files(tmp_path_factory):
    """PubTator files to train on and to test on."""
    folder = tmp_path_factory.mktemp("mentions")
    return write_pubtator(folder / "train.txt", 100, seed=0), write_pubtator(folder / "test.txt", 10, seed=1)


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    """The folder of a tiny random BERT, which has 24 positions."""
    import torch

    transformers, folder = import_transformers(), tmp_path_factory.mktemp("bert")
    vocabulary = {token: number for number, token in enumerate(VOCABULARY.split())}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=4,
        intermediate_size=64,
        max_position_embeddings=24,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def saved_tagger(tmp_path_factory, bert, mention_files):
    """That BERT once it has learned the mentions. Tests must not change it."""
    from kg2text.keywords.fine_tuning import fine_tune
    from kg2text.keywords.mentions import read_mentions

    folder = tmp_path_factory.mktemp("taggers") / "tiny"
    fine_tune(read_mentions(mention_files[0]), bert, epochs=12, learning_rate=1e-2).tagger.save(folder)
    return folder


@pytest.fixture
def nltk_data(tmp_path, monkeypatch):
    """The only folder in which NLTK looks. It is empty."""
    import nltk

    (folder := tmp_path / "nltk_data").mkdir()
    monkeypatch.setattr(nltk.data, "path", [str(folder)])
    return folder


@pytest.fixture
def word_list(nltk_data):
    """Tagger data in NLTK's format. It knows a few words, and takes the rest for nouns."""
    known = {"JJ": "gastric severe 好", "VBD": "healed was", "IN": "in of", "DT": "The the", "POS": "'s '"}
    parts = {
        "weights": {},
        "tagdict": {word: tag for tag, words in known.items() for word in words.split()},
        "classes": ["NN"],
    }
    (folder := nltk_data / "taggers" / TAGGER_DATA).mkdir(parents=True)
    for name, part in parts.items():
        (folder / f"{TAGGER_DATA}.{name}.json").write_text(json.dumps(part))
    return folder
