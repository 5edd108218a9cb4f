import pytest
import torch

from kg2text.models.inputs import CopySource, Kind
from kg2text.models.mention_features import CONTINUATIONS, DEGREES, MentionState, track_mentions
from kg2text.models.vocabulary import CASE

AARHUS, AIRPORT, SERVES, BIG, CITY = range(5, 10)
LABELS = [[AARHUS], [AARHUS, AIRPORT], [BIG, BIG, CITY]]


def read(*ids):
    rows = [
        (token, place, len(label), Kind.ENTITY, 0) for label in LABELS for place, token in enumerate(label)
    ]
    source = CopySource(*torch.tensor([rows]).permute(2, 0, 1))
    mentions, _ = track_mentions(torch.tensor([ids]), source, MentionState.start(source), torch.tensor([]))
    return [field[0, -1] for field in mentions[:3]]


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ([SERVES], [0, 0, 0]),
        ([AARHUS, SERVES], [3, 0, 0]),
        ([AARHUS, AIRPORT, SERVES], [0, 3, 0]),
        ([CASE, AARHUS, CASE, AIRPORT, SERVES], [0, 3, 0]),
        ([AARHUS, AIRPORT, SERVES, AARHUS], [3, 3, 0]),
        ([AIRPORT, CITY, SERVES], [0, 2, 1]),
    ],
)
def test_a_mention_counts_for_the_label_that_it_matches_best(text, degrees):
    status, _, pending = read(*text)
    assert (status % DEGREES)[[0, 1, 3]].tolist() == degrees
    assert (pending[[0, 1, 3]] == 0).tolist() == [degree == 3 for degree in degrees]


def test_the_next_token_of_a_name_is_marked_even_where_tokens_repeat():
    status, just_read, _ = read(SERVES, BIG, BIG)
    assert (status // DEGREES % CONTINUATIONS).tolist() == [0, 0, 0, 0, 3, 4]
    assert just_read.argmax() == 4
