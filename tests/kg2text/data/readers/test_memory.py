import datasets
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graphs import KnowledgeGraph
from kg2text import UserError, read_examples

RECORDS = [
    {
        "id": "a",
        "keywords": ["NA"],
        "triples": [["x", "dose", "1.10"]],
        "text": ["One.", "Two."],
        "group": "g",
    },
    {"id": "b", "triples": [["q1", "r", "q2"], ["q2", "r", "007"]], "labels": {"q1": "P", "q2": "P"}},
    {"id": "c", "keywords": ["k", "l"], "entities": ["e"], "text": ["Three."]},
]


def as_dicts(source, **options):
    return [example.to_dict() for example in read_examples(source, **options)]


def test_frames_and_datasets_and_what_they_save(tmp_path):
    frame = pd.DataFrame(RECORDS)
    dataset = datasets.Dataset.from_list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
    frame.to_csv(tmp_path / "a.csv")
    frame.to_excel(tmp_path / "a.xlsx")
    frame.to_json(tmp_path / "a.json", orient="records")
    dataset.to_pandas().to_csv(tmp_path / "arrays.csv")
    for source in (
        *(frame, frame.set_index("id"), frame.to_dict("records")),
        *(dataset, dataset.to_pandas(), dataset.to_iterable_dataset()),
        *tmp_path.iterdir(),
    ):
        assert as_dicts(source) == RECORDS


def test_a_flat_frame_is_read_as_its_table():
    rows = {
        "ID": [7, 7],
        "Head": ["a", "a"],
        "Relation": ["r", "n"],
        "Tail": ["b", 2],
        "Text": ["T.", np.nan],
    }
    expected = [{"id": "7", "triples": [["a", "r", "b"], ["a", "n", "2"]], "text": ["T."]}]
    assert as_dicts(pd.DataFrame(rows)) == expected
    documents = {"tags": ["a; b", None], "abstract": ["T.", "U."]}
    for source in (pd.DataFrame(documents), datasets.Dataset.from_dict(documents)):
        assert as_dicts(source, keyword_columns="tags") == [
            {"id": "1", "keywords": ["a", "b"], "text": ["T."]}
        ]


def test_graphs():
    graph = nx.DiGraph([(1, 2, {"relation": "near"})], text="Two towns.", name="ignored")
    graph.add_nodes_from([(1, {"label": "Paris"}), (2, {"label": "Paris"}), "Lone"])
    expected = {
        "id": "1",
        "triples": [["1", "near", "2"]],
        "entities": ["Lone"],
        "labels": dict.fromkeys("12", "Paris"),
    }
    assert as_dicts(graph) == as_dicts([graph]) == [expected | {"text": ["Two towns."]}]
    assert as_dicts(KnowledgeGraph.from_networkx(graph)) == [expected]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([nx.DiGraph([(1, 2)])], "example 1: the edge 1 -> 2 has no 'relation'"),
        (nx.Graph([(1, 2)]), "undirected"),
        (datasets.DatasetDict(train=datasets.Dataset.from_dict({"text": ["a"]})), "the splits 'train'"),
        (pd.DataFrame({"a": [1], "b": [2]}), "the header has 'a', 'b'"),
        (pd.DataFrame([[1, 2]], columns=["text", "text"]), "two columns are named 'text'"),
        (pd.DataFrame({"triples": [[["a", "r", "b"]], [["a"]]]}), "row 2, field 'triples'"),
    ],
    ids=range(6),
)
def test_bad_objects(source, message):
    with pytest.raises(UserError, match=message):
        read_examples(source)
