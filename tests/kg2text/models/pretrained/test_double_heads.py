import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
import torch
import transformers

import kg2text
from kg2text import Example
from kg2text.training.batches import TrainingBatches
from kg2text.training.schedule import learning_rate

EXAMPLE = Example(keywords=["ab", "cd"], triples=[("ab", "treats", "e")], text="right one")


def test_both_losses_equal_those_of_transformers_double_heads_model(build):
    model, _ = build("gpt2-double-heads", "gpt2")
    model.choice_head.weight.data.normal_()
    item = model.with_distractors(model.encode(EXAMPLE), ["a", "wrong text here", "other"], Random(1))
    assert item.decode(item.prompt[1:-1]) == "ab, cd; ab | treats | e"

    reference = transformers.GPT2DoubleHeadsModel(model.network.config).eval()
    reference.transformer, reference.lm_head = model.network.transformer, model.network.lm_head
    reference.multiple_choice_head.summary = model.choice_head
    rows = [item.prompt + text for text in item.choices]
    width, opening = max(map(len, rows)), len(item.prompt) - 1
    ids = torch.tensor([[row + [model.pad_id] * (width - len(row)) for row in rows]])
    keyword, summarize = model.output_size + 2, model.output_size + 3
    output = reference(
        ids,
        attention_mask=ids != model.pad_id,
        token_type_ids=torch.tensor([[[keyword] * opening + [summarize] * (width - opening)] * 4]),
        mc_token_ids=torch.tensor([[len(row) - 1 for row in rows]]),
        mc_labels=torch.tensor([item.answer]),
    )
    logits = output.logits[0, item.answer, opening : opening + len(item.target), : model.output_size]
    nll = torch.nn.functional.cross_entropy(logits, torch.tensor(item.target), reduction="sum")
    sums = model([item])
    assert sums["nll"].item() == pytest.approx(nll.item(), rel=1e-4)
    assert sums["choice"].item() == pytest.approx(output.mc_loss.item(), rel=1e-4)

    reversed_ = replace(item, choices=item.choices[::-1], answer=3 - item.answer)
    assert model([reversed_])["choice"].item() == pytest.approx(sums["choice"].item(), rel=1e-4)


def test_distractors_are_other_examples_texts_that_fit_and_the_answer_moves(build):
    model, config = build("gpt2-double-heads", "gpt2")
    texts = [["same", "also mine"], ["same"], ["b"], ["c"], ["d"], ["e"]]
    examples = [Example(keywords=[f"k{n}"], text=text) for n, text in enumerate(texts)]
    batches, places = TrainingBatches(examples, model, config.training), Counter()
    for item in (item for epoch in range(8) for batch in batches.epoch(epoch) for item in batch):
        choices = [item.decode(ids[:-1]) for ids in item.choices]
        own = texts[int(item.decode(item.names[0])[1:])]
        assert len(set(choices)) == 4
        assert [place for place, text in enumerate(choices) if text in own] == [item.answer]
        places[item.answer] += 1
    assert sorted(places) == [0, 1, 2, 3]
    assert len(model.with_distractors(model.encode(EXAMPLE), ["long " * 30, "a"], Random(0)).choices) == 2


def test_it_learns_to_write_for_a_keyword_and_to_choose_its_text(backbones, tmp_path):
    texts = {"a": "for pain", "b": "for gout", "c": "in fever", "d": "at night"}
    data = [{"keywords": [keyword], "text": f"<b>{text}</b>😀"} for keyword, text in texts.items()]
    settings = {"backbone.name": backbones["gpt2"], "training.learning_rate": 0.01}
    settings |= {"training.batch_size": 4, "training.warmup_steps": 5}
    generator = kg2text.train(data, tmp_path, recipe="gpt2-double-heads", settings=settings, steps=120)
    assert [prediction.text for prediction in generator.generate(data)] == list(texts.values())
    last = json.loads((tmp_path / "log.jsonl").read_text().splitlines()[-1])
    assert last["choice_accuracy"] == 1
    assert last["loss"] == pytest.approx(2 * last["nll"] + last["choice"])


def test_the_schedule_is_transformers_linear_one_a_step_ahead_in_the_warm_up(build):
    config = build("gpt2-double-heads", "gpt2")[1].training
    optimizer = torch.optim.SGD([torch.zeros(1)], 1.0)
    (factor,) = transformers.get_linear_schedule_with_warmup(optimizer, 50, 200).lr_lambdas
    for step in range(200):
        assert learning_rate(config, step / 200, step) == pytest.approx(5e-5 * factor(step + (step < 50)))
