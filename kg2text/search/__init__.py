"""Finding texts, for any model that offers a start state, a step and a reorder."""

from kg2text.search.beam import beam_search
from kg2text.search.constraints import Constraint, NoRepeatedNgrams
from kg2text.search.sampling import sample
from kg2text.search.state import Hypothesis, SearchState, Step, Steppable

__all__ = [
    "Constraint",
    "Hypothesis",
    "NoRepeatedNgrams",
    "SearchState",
    "Step",
    "Steppable",
    "beam_search",
    "sample",
]
