"""Finding texts, for any model that offers a start state, a step and a reorder."""

from kg2text.search.beam import beam_search
from kg2text.search.constraints import Constraint, NoRepeatedNgrams
from kg2text.search.frontier import GENERATED, Frontier, Hypothesis, Step, Steppable
from kg2text.search.sampling import sample

__all__ = [
    "GENERATED",
    "Constraint",
    "Frontier",
    "Hypothesis",
    "NoRepeatedNgrams",
    "Step",
    "Steppable",
    "beam_search",
    "sample",
]
