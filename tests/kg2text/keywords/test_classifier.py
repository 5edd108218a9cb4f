import json
import shutil
import socket

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from kg2text.errors import UserError
from kg2text.keywords.classifier import BertTagger
from kg2text.keywords.fine_tuning import fine_tune
from kg2text.keywords.mentions import read_mentions
from kg2text.keywords.spans import entity_scores
from kg2text.keywords.windows import split_text
from kg2text.models.pretrained.hub import import_transformers


@pytest.fixture(scope="module")
def tagger(saved_tagger):
    return BertTagger.load(saved_tagger)


@pytest.fixture
def copy(saved_tagger, tmp_path):
    return shutil.copytree(saved_tagger, tmp_path / "copy")


def edit_json(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_random_bert_learns_the_mentions(tagger, bert, mention_files):
    test = read_mentions(mention_files[1])
    before = BertTagger.from_backbone(bert, list(tagger.model.config.label2id))
    assert entity_scores(before.find(test.texts), test.mentions)["all"]["f1"] < 30
    assert entity_scores(tagger.find(test.texts), test.mentions)["all"]["f1"] > 95


def test_keywords_are_spelt_as_in_the_text(tagger):
    text = "We gave ZÜRICHOL for Renal  Failure. The rash was (vitamin-K)-induced."
    found = [(text[start:end], kind) for start, end, kind in tagger.find([text])[0]]
    assert found == [
        ("ZÜRICHOL", "Chemical"),
        ("Renal  Failure", "Disease"),
        ("rash", "Disease"),
        ("vitamin-K", "Chemical"),
    ]


def test_a_text_far_past_the_limit_is_tagged_to_its_end(tagger):
    text = "We gave aspirin for pain. " * 200
    assert [text[start:end] for start, end, _ in tagger.find([text])[0]] == ["aspirin", "pain"] * 200


def test_a_mention_may_cross_the_windows_of_one_long_sentence(bert):
    text = "we gave aspirin for " * 200 + "pain"
    assert BertTagger.from_backbone(bert, ["I-Any"]).find([text]) == [[(0, len(text), "Any")]]


@given(
    st.lists(
        st.sampled_from(["aspirin", "We", "aspipipipipipirin", ".", "[SEP]", "痛", "\u200d"]), max_size=40
    ),
    st.integers(3, 20),
)
def test_one_window_tags_each_word_at_its_first_token(tagger, parts, limit):
    text, tokenizer = " ".join(parts), tagger.tokenizer
    words, windows = split_text(text, tokenizer, limit)
    assert "".join(text[start:end] for start, end in words) == "".join(parts)
    assert [word for window in windows for word in window.words] == list(range(len(words)))
    for token_ids, tagged, positions in windows:
        assert len(token_ids) <= limit
        assert token_ids.index(tokenizer.sep_token_id) == len(token_ids) - 1
        for word, position in zip(tagged, positions, strict=True):
            first, *_ = tokenizer.tokenize(text[slice(*words[word])]) or ["[UNK]"]
            assert tokenizer.convert_ids_to_tokens(token_ids[position]) == first


def test_logits_equal_the_plain_model_alone_and_in_a_padded_batch(tagger):
    texts = ["We saw no rash.", "The pain was (aspirin)-induced."]
    expected = []
    for text in texts:
        encoded = tagger.tokenizer(text, return_tensors="pt")
        firsts = [encoded.word_ids().index(word) for word in range(encoded.word_ids()[-2] + 1)]
        expected.append(tagger.model(**encoded).logits[0, firsts])
    windows = [window for text in texts for window in tagger.split(text)[1]]
    torch.testing.assert_close(tagger.logits(windows), torch.cat(expected), atol=1e-4, rtol=1e-4)
    assert tagger.find(["", " "]) == [[], []]


def test_a_saved_tagger_holds_no_pickle_or_path(saved_tagger, bert):
    assert {file.suffix for file in saved_tagger.iterdir()} == {".json", ".safetensors"}
    assert [path.name for path in saved_tagger.parent.iterdir()] == [saved_tagger.name]
    for file in saved_tagger.iterdir():
        assert str(bert.parent).encode() not in file.read_bytes()


def test_a_moved_tagger_loads_without_the_network(copy, monkeypatch):
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("the network was used"))
    assert BertTagger.load(copy).find(["We saw no rash."]) == [[(10, 14, "Disease")]]


def test_saving_replaces_nothing(tagger, copy):
    with pytest.raises(UserError, match="not an empty folder"):
        tagger.save(copy)


def test_code_in_a_folder_never_runs(copy, tmp_path):
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForTokenClassification": "own.Model"}
    edit_json(copy / "config.json", model_type="own", auto_map=classes)
    with pytest.raises(UserError, match="custom code"):
        BertTagger.load(copy)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer of .* is missing"),
        (lambda folder: (folder / "model.safetensors").write_text("x"), "cannot load the folder"),
        (lambda folder: edit_json(folder / "config.json", num_hidden_layers=2), "lacks weights"),
        (
            lambda folder: edit_json(folder / "tokenizer_config.json", cls_token=None),
            "not of the BERT family",
        ),
        (lambda folder: edit_json(folder / "config.json", id2label=dict(enumerate("OPQRS"))), "the tag 'P'"),
    ],
)
def test_an_unfit_folder_is_refused(copy, damage, message):
    damage(copy)
    with pytest.raises(UserError, match=message):
        BertTagger.load(copy)


def test_an_encoder_without_a_head_is_refused(bert):
    with pytest.raises(UserError, match="has not been trained to tag"):
        BertTagger.load(bert)


def test_the_seed_decides_the_weights_and_the_embeddings_stay(bert, mention_files):
    corpus = read_mentions(mention_files[1])
    first, again, other = (fine_tune(corpus, bert, seed=seed).tagger.model for seed in (1, 1, 2))
    torch.testing.assert_close(first.state_dict(), again.state_dict(), atol=0, rtol=0)
    assert not first.classifier.weight.equal(other.classifier.weight)
    saved = safetensors.torch.load_file(bert / "model.safetensors")
    assert first.get_input_embeddings().weight.equal(saved["bert.embeddings.word_embeddings.weight"])


def test_a_tagger_can_be_taught_other_types(saved_tagger, tmp_path):
    (path := tmp_path / "genes.txt").write_text("1|t|We saw no k.\n1\t10\t11\tk\tGene\t7\n")
    tagger, _ = fine_tune(read_mentions(path), saved_tagger)
    assert tagger.model.config.id2label == {0: "O", 1: "B-Gene", 2: "I-Gene"}
    assert tagger.logits(tagger.split("no k")[1]).shape == (2, 3)


def test_divergence_is_an_error(bert, mention_files):
    with pytest.raises(UserError, match="diverged"):
        fine_tune(read_mentions(mention_files[1]), bert, epochs=5, learning_rate=1e30)


def test_robertas_tokens_and_positions_are_respected():
    transformers = import_transformers()
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "a", "-", "Ġ", "Ġa"]
    tokenizer = transformers.RobertaTokenizer({token: at for at, token in enumerate(tokens)}, [("Ġ", "a")])
    config = transformers.RobertaConfig(
        vocab_size=len(tokens),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=12,
        id2label={0: "B-A"},
    )
    tagger = BertTagger(transformers.RobertaForTokenClassification(config), tokenizer)
    assert tagger.split("a a-a")[1][0].token_ids == tokenizer("a a-a")["input_ids"]
    assert len(tagger.find(["a " * 50])[0]) == 50


@pytest.mark.parametrize(
    ("mention", "message"),
    [
        ("1\t1\t5\tpain\tDisease\t-1", "document 1 at line 1: the mention 'pain' is not at 1-5, .* 'o pa'"),
        ("1\t3\t99\tpain\tDisease\t-1", "not at 3-99"),
        ("1\t3\t7\tpain\t\t-1", "has no type"),
        ("", "holds no mentions"),
    ],
)
def test_bad_mentions_are_refused(tmp_path, mention, message):
    (path := tmp_path / "bad.txt").write_text(f"1|t|No pain.\n{mention}\n")
    with pytest.raises(UserError, match=message):
        read_mentions(path)


def test_every_mention_of_bc5cdr_is_read(corpora):
    parts = [read_mentions(path) for path in (corpora / "bc5cdr").glob("*.PubTator.txt")]
    assert sum(len(spans) for part in parts for spans in part.mentions) == 28_785
