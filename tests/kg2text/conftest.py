from random import Random

import pytest

import kg2text


def copy_task(count, seed):
    """Made-up names, so that the only way to write them is to copy."""
    random = Random(seed)

    def name():
        return "".join(random.choice("bdgklmnprst") + random.choice("aeiou") for _ in range(3))

    examples = []
    for _ in range(count):
        subject, target = name(), name()
        relation, wording = random.choice([("treats", "{} cures {}."), ("causes", "{1} comes from {0}.")])
        examples.append(
            {"triples": [[subject, relation, target]], "text": wording.format(subject, target).capitalize()}
        )
    return examples


@pytest.fixture(scope="session")
def task():
    return copy_task


@pytest.fixture(scope="session")
def tiny():
    """Settings for a model that trains in moments."""
    return {
        "tokenizer.vocab_size": 100,
        "model.channels": 32,
        "model.hidden_channels": 32,
        "model.encoder_layers": 1,
        "model.decoder_layers": 1,
        "training.batch_size": 16,
        "training.validations": 2,
    }


@pytest.fixture(scope="session")
def run(tmp_path_factory, tiny):
    """A half-trained run. Tests must not change it."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    kg2text.train(copy_task(100, seed=0), folder, settings=tiny, steps=40)
    return folder


@pytest.fixture(scope="session")
def tiny_for(tiny):
    """Those of the tiny settings that a recipe reads."""
    return lambda recipe: {
        key: value for key, value in tiny.items() if recipe == "default" or key != "model.decoder_layers"
    }
