import pytest

from kg2text import UserError
from kg2text.config import Config, updated
from kg2text.recipes import RECIPES, apply_settings, load_recipe


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model.chanels": 8}, "did you mean 'model.channels'"),
        ({"learning_rate": 1}, "did you mean 'training.learning_rate'"),
        ({"model": {"batch_size": 1}}, "did you mean 'training.batch_size'"),
        ({"model.decoder": "lstm"}, "model.decoder: use transformer, gru or my_module:MyClass, not 'lstm'"),
        ({"training.steps": 0}, "training.steps: .*greater than 0"),
        ({"training.learning_rate": float("nan")}, "finite"),
        ({"model.channels": 30}, "multiple of heads"),
        ({"search.n_best": 5}, "cannot exceed beam_size"),
    ],
)
def test_a_bad_setting_names_itself(settings, message):
    with pytest.raises(UserError, match=message):
        updated(Config(), settings)


def test_every_recipe_loads_and_differs_from_the_others():
    assert load_recipe("default") == Config()
    assert len({load_recipe(name).model_dump_json() for name in RECIPES}) == len(RECIPES)


def test_a_file_extends_a_recipe(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("extends: seq2seq\ngraph:\ntraining:\n  learning_rate: 1e-3\n", encoding="utf-8-sig")
    assert load_recipe(path) == updated(load_recipe("seq2seq"), {"training.learning_rate": 0.001})


@pytest.mark.parametrize("content", ["- a", "a: [", "extends: nothing", "modle: {heads: 2}"])
def test_a_bad_file_is_named(tmp_path, content):
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(UserError, match=r"bad\.yaml"):
        load_recipe(tmp_path / "bad.yaml")


def test_a_budget_replaces_the_recipes():
    training = apply_settings(load_recipe("medwriter"), {"training.minutes": 5}).training
    assert (training.minutes, training.steps, training.epochs) == (5, None, None)
