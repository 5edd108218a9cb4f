"""BLEU on the validation examples, for a run that keeps the weights with the best."""

from collections.abc import Sequence
from random import Random

from kg2text.data.example import Example
from kg2text.evaluation.metrics import Bleu
from kg2text.evaluation.scores import prepare
from kg2text.generation.generator import Generator
from kg2text.runs.processes import Processes


class ValidationBleu:
    """Decodes greedily and without grounding, which is quick and shows the model alone."""

    def __init__(self, generator: Generator, examples: Sequence[Example]) -> None:
        self.generator, self.examples = generator, list(examples)
        most = generator.config.training.valid_texts
        if most is not None and most < len(examples):
            self.examples = Random(0).sample(self.examples, most)

    def __call__(self, processes: Processes) -> float:
        shared = Generator(self.generator.model, self.generator.config, processes=processes)
        predictions = shared.generate(self.examples, beam_size=1, n_best=1, grounding=False)
        rules, outputs, targets, groups = prepare([p.text for p in predictions], self.examples, protocol=None)
        return Bleu(outputs, targets, rules).scores(groups["all"])["bleu"]
