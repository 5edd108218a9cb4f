import pytest

import kg2text
from kg2text.config import Config, TrainingConfig
from kg2text.training.batches import TrainingBatches
from kg2text.training.corpus import Corpus


@pytest.fixture
def texts(run, task, monkeypatch):
    monkeypatch.setattr("kg2text.training.batches.POOL_SIZE", 16)
    model, examples = kg2text.load(run).model, kg2text.read_examples(task(40, seed=0))

    def read(epoch, done=0, **settings):
        batches = TrainingBatches(examples, model, TrainingConfig(batch_size=5, joining=0, **settings)).epoch(
            epoch, done
        )
        return [[item.decode(item.target[:-1].tolist()) for item in batch] for batch in batches]

    return read


def test_an_epoch_holds_every_text_once_in_its_own_order(texts, task):
    first, second = ([text for batch in texts(epoch, substitution=0) for text in batch] for epoch in (0, 1))
    assert first != second
    assert sorted(first) == sorted(second) == sorted(example["text"] for example in task(40, seed=0))


def test_an_epoch_can_be_entered_after_any_batch(texts):
    whole = texts(2)
    assert whole != texts(2, substitution=0)
    for skipped in range(len(whole)):
        assert texts(2, done=sum(map(len, whole[:skipped]))) == whole[skipped:]


def test_holding_out_keeps_an_inputs_texts_on_one_side(task):
    corpus = Corpus.read(task(100, seed=0) * 2, None, Config())
    assert (len(corpus.train), len(corpus.valid)) == (190, 10)
    assert not {example.triples for example in corpus.train} & {example.triples for example in corpus.valid}


def test_few_keywords_are_those_that_the_text_mentions_as_it_spells_them(run):
    model = kg2text.load(run).model
    examples = kg2text.read_examples([{"keywords": ["Humans", "Bado", "Kilu"], "text": "bado cures kilu."}])
    batches = TrainingBatches(examples, model, TrainingConfig(few_keywords=1, substitution=0))
    items = [item for epoch in range(20) for (item,) in batches.epoch(epoch)]
    kept = {frozenset(map(item.decode, item.names)) for item in items}
    assert kept == {frozenset(keywords) for keywords in (["bado"], ["kilu"], ["bado", "kilu"])}
