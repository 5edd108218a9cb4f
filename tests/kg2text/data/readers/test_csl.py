import pytest

from kg2text import UserError, read_examples

ABSTRACT = '"冷敷"可以止痛,也能消肿; 见 A 组.'
PAPER = {"id": "1", "keywords": ["冷敷", "疼痛"], "text": [ABSTRACT], "group": "医学"}


@pytest.fixture
def benchmark(save, tmp_path):
    save("kg/dev.tsv", f"to keywords\t{ABSTRACT} 冷敷 与疼痛\t冷敷_疼痛\n")
    save("ts/dev.tsv", f"to title\t{ABSTRACT}\t冷敷 与疼痛\n")
    save("cls_ctg/dev.tsv", "to category\t冷敷 与疼痛\t医学\n")
    return tmp_path


@pytest.mark.parametrize("part", [".", "kg", "kg/dev.tsv"])
def test_the_tasks_are_joined_into_one_paper(benchmark, part):
    assert [example.to_dict() for example in read_examples(benchmark / part)] == [PAPER]


def test_the_category_is_optional_and_the_abstract_is_not(benchmark):
    (benchmark / "cls_ctg/dev.tsv").unlink()
    assert read_examples(benchmark)[0].group is None
    (benchmark / "ts/dev.tsv").unlink()
    with pytest.raises(UserError, match=r"ts.dev\.tsv is needed"):
        read_examples(benchmark)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("to title\t别的\t题\n", "line 1: not the same paper"),
        (f"to title\t{ABSTRACT}\t题\n" * 2, "not as many"),
    ],
)
def test_tasks_that_disagree(benchmark, save, rows, message):
    save("ts/dev.tsv", rows)
    with pytest.raises(UserError, match=message):
        read_examples(benchmark)


def test_a_task_without_keywords_points_to_the_one_with(benchmark):
    with pytest.raises(UserError, match=r"kg/dev\.tsv"):
        read_examples(benchmark / "ts/dev.tsv")


def test_the_layout_of_the_full_corpus(save):
    path = save("csl.tsv", f"冷敷与疼痛\t{ABSTRACT}\t冷敷_疼痛\t护理学\t医学\n")
    assert [example.to_dict() for example in read_examples(path)] == [PAPER]


def test_the_benchmark_equals_its_files_cut_at_tabs(corpora):
    def column(task, index):
        text = "".join((corpora / "csl" / task / name).read_text("utf-8") for name in ("dev.tsv", "test.tsv"))
        return [line.split("\t")[index].strip() for line in text.rstrip("\n").split("\n")]

    examples = read_examples(corpora / "csl")
    assert [example.text[0] for example in examples] == column("ts", 1)
    assert [example.group for example in examples] == column("cls_ctg", 2)
    assert (len(examples), sum(example.group == "医学" for example in examples)) == (2000, 209)
