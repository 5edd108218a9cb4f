import json
import sys
import traceback
from datetime import date, timedelta
from itertools import pairwise

import pytest

from kg2text import UserError, read_examples
from kg2text.data.sources import pubmed
from kg2text.data.sources.pubmed import client, fetch_pubmed, search

DOWN = (503, "<html>Later</html>")


def spread(count, a_day=1):
    return {pmid: date(1990, 1, 1) + timedelta(days=pmid // a_day) for pmid in range(1, count + 1)}


def pmids(examples):
    return [int(example.id) for example in examples]


@pytest.fixture
def small(service, monkeypatch):
    """The same rules with a cap of 10 and batches of 4."""
    service.cap = 10
    monkeypatch.setattr(search, "CAP", 10)
    monkeypatch.setattr(pubmed, "BATCH", 4)


def test_hits_become_examples_and_the_rest_is_counted(cli, service):
    service.unknown, service.without_abstract = {1}, {2}
    query = '"a & b"[MeSH] OR 疼痛 #1&retmax=1'
    assert cli("pubmed", query) == (
        0,
        '{"id": "3", "keywords": ["rest"], "text": ["Über 3."]}\n',
        "fetching 3 hits\nPubMed: kept 1 of 3 records; dropped 1 without text, 1 that PubMed did not send\n",
    )
    assert [utility for utility, _, _ in service.log] == ["esearch", "efetch"]  # And no DTD.
    assert service.requests("esearch")[0]["term"] == query
    for _, parameters, _ in service.log:
        assert parameters.items() >= {"db": "pubmed", "tool": "kg2text", "email": "tests@example.org"}.items()


def test_a_search_past_the_real_cap_is_split_by_date(service):
    service.entered = spread(10_001, a_day=5)
    assert pmids(fetch_pubmed("q")) == list(range(10_001, 0, -1))
    assert {len(parameters["id"].split(",")) for parameters in service.requests("efetch")} == {200, 1}


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("total", [10, 11, 45])
@pytest.mark.parametrize("limit", [None, 3, 10, 23])
def test_every_hit_comes_once_even_from_short_pages(service, total, limit):
    service.entered, service.page = spread(total, a_day=7), 4
    assert pmids(fetch_pubmed("q", limit=limit)) == list(range(total, 0, -1))[:limit]


@pytest.mark.usefixtures("small")
def test_nothing_is_cut_silently(cli, service):
    service.entered, service.undated = spread(15), {4}
    assert "fetching the first 2 of 15 hits" in cli("pubmed", "q", "--limit", 2).stderr
    assert "warning: PubMed listed only 14 of these 15 hits" in cli("pubmed", "q").stderr
    service.entered = spread(15, a_day=100)
    code, stdout, stderr = cli("pubmed", "q")
    assert (code, stdout) == (2, "")
    assert "14 hits entered PubMed on 1990-01-01, and one search reaches only 10" in stderr


def test_hits_that_are_never_listed_leave_an_earlier_file_alone(cli, service, tmp_path):
    service.page = 0
    (out := tmp_path / "a.jsonl").write_text("earlier")
    code, _, stderr = cli("pubmed", "q", "--out", out)
    assert (code, out.read_text(), list(tmp_path.iterdir())) == (2, "earlier", [out])
    assert "counted 3 hits and listed none" in stderr


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(("with_key", "rate"), [(False, 3), (True, 10)])
def test_the_rate_is_kept_and_used(service, with_key, rate):
    service.entered = spread(40)
    fetch_pubmed("q", api_key=service.key if with_key else None)
    times = [time for _, _, time in service.log]
    assert service.refusals == 0
    assert 0.85 * rate < (len(times) - 1) / (times[-1] - times[0]) < 1.001 * rate


@pytest.mark.parametrize("request_number", [0, 1])
@pytest.mark.parametrize(
    "fault",
    [
        DOWN,
        (429, '{"error":"API rate limit exceeded","count":"11"}'),
        (200, '{"error":"API rate limit exceeded"}', ("Content-Type", "application/json")),
        (200, "<eSearchResult><ERROR>Backend failed</ERROR></eSearchResult>"),
        (200, "<PubmedArticleSet><ERROR>Timed out</ERROR></PubmedArticleSet>"),
        (200, "<PubmedArticleSet><PubmedArt", ("Content-Length", "500")),
        (200, "<html><p>Maintenance</p></html>"),
        (200, "", ("Content-Type", "text/plain")),
        "hang up",
    ],
)
def test_a_passing_fault_is_tried_again(service, fault, request_number):
    service.faults = {request_number: fault}
    assert pmids(fetch_pubmed("q")) == [3, 2, 1]
    assert len(service.log) == 3


def test_pauses_grow_follow_retry_after_and_end(service):
    service.faults = dict.fromkeys(range(9), DOWN) | {1: (429, "", ("Retry-After", "30"))}
    with pytest.raises(UserError, match="PubMed: HTTP 503"):
        fetch_pubmed("q")
    assert [later[2] - earlier[2] for earlier, later in pairwise(service.log)] == [1, 30, 4, 8, 16]


def test_a_silent_server_times_out(service, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 0.01)
    monkeypatch.setattr(client, "PAUSES", ())
    service.shutdown()  # It still listens, but answers no more.
    with pytest.raises(UserError, match="timed out"):
        fetch_pubmed("q")


def test_a_refusal_is_not_tried_again(cli, service):
    service.faults = {1: (400, "<eFetchResult><ERROR>No\n such\x1b id</ERROR></eFetchResult>")}
    assert cli("pubmed", "q") == (2, "", "fetching 3 hits\nerror: PubMed: HTTP 400: No such\\x1b id\n")
    assert len(service.log) == 2


def test_terms_that_pubmed_left_out_are_named(cli, service):
    reply = "<Count>0</Count><IdList/><ErrorList><PhraseNotFound>zorvane</PhraseNotFound></ErrorList>"
    service.faults = {0: (200, f"<eSearchResult>{reply}</eSearchResult>")}
    assert cli("pubmed", "zorvane") == (
        2,
        "",
        "warning: PubMed: found nowhere: zorvane\nerror: PubMed has no hits for 'zorvane'\n",
    )


def test_the_key_is_sent_but_never_shown_or_saved(cli, service, monkeypatch, tmp_path):
    monkeypatch.setenv("NCBI_API_KEY", service.key)
    service.faults = {
        1: (429, json.dumps({"error": "API rate limit exceeded", "api-key": service.key})),
        2: (200, f"<eFetchResult><ERROR>Failed for {service.key}</ERROR></eFetchResult>"),
        3: (400, f"<eFetchResult><ERROR>Bad api_key={service.key}</ERROR></eFetchResult>"),
    }
    code, stdout, stderr = cli("pubmed", "q", "--out", tmp_path / "a.jsonl")
    assert code == 2
    assert all(parameters["api_key"] == service.key for _, parameters, _ in service.log)
    assert service.key not in stdout + stderr + (tmp_path / "a.jsonl.resume").read_text()

    monkeypatch.setenv("NCBI_API_KEY", "wr0ngkey")
    with pytest.raises(UserError, match="the API key was refused") as caught:
        fetch_pubmed("q")
    assert "wr0ngkey" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("torn", [b"", b'[4, 4, [["6", ["re', b"[4, 4, []]", b"[0, 4, []]\n"])
def test_an_interrupted_fetch_resumes(cli, service, tmp_path, monkeypatch, torn):
    service.entered, service.without_abstract = spread(10), {9}
    out, journal = tmp_path / "new/a.jsonl", tmp_path / "new/a.jsonl.resume"
    whole = cli("pubmed", "q")

    def interrupt(seconds):
        if seconds >= 1:
            raise KeyboardInterrupt
        service.clock.now += seconds

    service.faults = {len(service.log) + 2: DOWN}
    with monkeypatch.context() as patch:
        patch.setattr(service.clock, "sleep", interrupt)
        assert "again to resume" in cli("pubmed", "q", "--out", out).stderr
    assert list(out.parent.iterdir()) == [journal]
    journal.write_bytes(journal.read_bytes() + torn)

    assert "holds an unfinished fetch of 'q'" in cli("pubmed", "other", "--out", out).stderr
    service.log.clear()
    service.faults = {1: (400, "")}
    assert "resuming after 4 of 10" in cli("pubmed", "q", "--out", out).stderr
    assert cli("pubmed", "q", "--out", out).stderr.splitlines()[-1] == whole.stderr.splitlines()[-1]
    assert [parameters["id"] for _, parameters, _ in service.log] == ["6,5,4,3", "2,1", "2,1"]
    assert out.read_text("utf-8") == whole.stdout
    assert list(out.parent.iterdir()) == [out]


def test_a_file_in_the_journals_place_is_left_alone(cli, tmp_path):
    (tmp_path / "a.resume").write_text("mine")
    assert "not the record of a fetch" in cli("pubmed", "q", "--out", tmp_path / "a").stderr
    assert (tmp_path / "a.resume").read_text() == "mine"


def test_a_fetch_with_nothing_to_keep_leaves_nothing(cli, service, tmp_path):
    service.without_abstract = {1, 2, 3}
    assert "records dropped: 3 without text" in cli("pubmed", "q", "--out", tmp_path / "a").stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        ([" "], {}, "the query is empty"),
        (["q", "--limit=0"], {}, "--limit is at least 1"),
        (["q"], {"NCBI_EMAIL": ""}, "--email"),
        (["q", "--email=a b@example.org"], {}, "not an e-mail address"),
        (["q"], {"NCBI_API_KEY": "two words"}, "characters other than"),
        (["q"], {"KG2TEXT_EUTILS_URL": "eutils"}, "is not one"),
    ],
)
def test_mistakes_are_caught_before_any_request(cli, service, monkeypatch, arguments, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code, _, stderr = cli("pubmed", *arguments)
    assert (code, service.log) == (2, [])
    assert message in stderr


def test_without_biopython(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "Bio.Entrez", None)
    code, _, stderr = cli("pubmed", "q")
    assert (code, stderr.count("\n")) == (2, 1)
    assert 'pip install ".[pubmed]"' in stderr


def test_biopython_is_left_as_it_was():
    entrez = sys.modules["Bio.Entrez"]
    before = dict(vars(entrez))
    fetch_pubmed("q")
    assert vars(entrez) == before


def test_saved_replies_of_the_real_service(corpora, service):
    def replay(name):
        service.faults = {len(service.log) + n: (200, (folder / name).read_text("utf-8")) for n in range(6)}
        return client.Client("tests@example.org", url=service.url)

    folder = corpora / "pubmed-samples"
    for number, total, listed, warnings in (
        (1, 63, 20, 0),
        (2, 42_249, 100, 0),
        (3, 2651, 6, 0),
        (8, 0, 0, 1),
    ):
        hits = replay(f"biopython/esearch{number}.xml").search("q", 100)
        assert (hits.total, len(hits.pmids), len(hits.warnings)) == (total, listed, warnings)
    for name in ("epost2", "epost3", "esummary8"):
        with pytest.raises(UserError, match=r"PubMed: (Invalid db|Empty ID|Neither)"):
            replay(f"biopython/{name}.xml").search("q", 1)
    assert replay("metapub/37909814.xml").fetch(["1"]) == []
    [saved] = read_examples(folder / "metapub/38534005.xml")
    [(pmid, _, text)] = replay("metapub/38534005.xml").fetch([saved.id])
    assert (pmid, text) == (saved.id, saved.text[0])
