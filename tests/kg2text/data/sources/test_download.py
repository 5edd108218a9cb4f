import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kg2text import read_examples
from kg2text.data.sources import download
from kg2text.data.sources.download.catalogue import Origin, PublicCorpus, catalogue

DEV, TRAIN = b'{"keywords": ["dev"]}', b'{"keywords": ["train"]}'


class Mirror(HTTPServer):
    """Serves `files`, and with `cut` fewer bytes than it announces."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.asked, self.cut = {}, [], 0


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.cut))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    """Every test here has it, so that none can reach the real host."""
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("KG2TEXT_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def archive(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def fetch(cli, mirror, monkeypatch, tmp_path):
    """Downloads a made-up corpus: one file with a hash, and one without from an archive."""
    origins = [
        Origin(
            repository="o/r", commit="c", path="data", files={"dev/a.jsonl": hashlib.sha256(DEV).hexdigest()}
        ),
        Origin(repository="o/r", commit="c", path="all.tar.gz", files={"train.jsonl": None}),
    ]
    corpus = PublicCorpus(name="toy", folder="toy1", credit="its makers", licence="CC0", origins=origins)
    monkeypatch.setattr(download, "catalogue", lambda: [corpus])
    mirror.files["/o/r/c/data/dev/a.jsonl"] = DEV
    mirror.files["/o/r/c/all.tar.gz"] = archive({"../../train.jsonl": TRAIN, "other": b""})
    return lambda *more: cli("download", "toy", "--out", tmp_path / "out", *more)


def saved(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_files_arrive_once_with_their_terms(fetch, mirror, tmp_path):
    code, stdout, stderr = fetch()
    assert (code, stdout) == (0, f"{tmp_path / 'out/toy1'}\n  credit: its makers\n  licence: CC0\n")
    assert saved(tmp_path) == {"out/toy1/dev/a.jsonl": DEV, "out/toy1/train.jsonl": TRAIN}
    assert stderr.count("no hash is on record") == 1
    assert hashlib.sha256(TRAIN).hexdigest() in stderr
    assert (fetch().code, len(mirror.asked)) == (0, 2)


@pytest.mark.parametrize(
    ("fault", "message", "kept"),
    [
        (lambda m: m.files.update({"/o/r/c/data/dev/a.jsonl": b"other"}), "has the SHA-256", 0),
        (lambda m: setattr(m, "cut", 5), "broke off", 0),
        (lambda m: m.files.pop("/o/r/c/all.tar.gz"), "HTTP 404", 1),
        (lambda m: m.files.update({"/o/r/c/all.tar.gz": b"<html>"}), "not a whole archive", 1),
        (lambda m: m.files.update({"/o/r/c/all.tar.gz": archive({"other": b""})}), "holds no train.jsonl", 1),
    ],
)
def test_a_fault_saves_no_bad_file_and_the_next_run_goes_on(fetch, mirror, tmp_path, fault, message, kept):
    files = dict(mirror.files)
    fault(mirror)
    code, _, stderr = fetch()
    assert (code, len(saved(tmp_path))) == (2, kept)
    assert message in stderr
    mirror.files, mirror.cut = files, 0
    assert (fetch().code, len(saved(tmp_path))) == (0, 2)


def test_a_changed_file_is_not_overwritten(fetch, tmp_path):
    fetch()
    (mine := tmp_path / "out/toy1/dev/a.jsonl").write_text("mine")
    assert "is not the published file" in fetch().stderr
    assert mine.read_text() == "mine"


def test_a_reply_has_a_largest_size(fetch, monkeypatch):
    monkeypatch.setattr(download, "LARGEST", 5)
    assert "larger than the limit" in fetch().stderr


def test_mistakes_fetch_nothing(cli, fetch, mirror, tmp_path):
    assert "starts with https://" in fetch("--mirror", tmp_path.as_uri()).stderr
    assert "no corpus 'e2e'; choose from toy" in fetch("e2e").stderr
    assert not mirror.asked


def test_the_real_files_have_their_hashes_and_lie_where_the_benchmarks_look(
    cli, corpora, mirror, tmp_path, monkeypatch
):
    optional = "agenda/preprocessed.test.tsv"  # No benchmark reads it, so a folder of corpora may lack it.
    hashed = {}
    for corpus in catalogue():
        for origin in corpus.origins:
            url = f"/{origin.repository}/{origin.commit}/{origin.path}"
            if origin.is_archive:
                mirror.files[url] = archive(dict.fromkeys(origin.files, TRAIN))
            for file, sha256 in origin.files.items():
                if f"{corpus.folder}/{file}" == optional and not (corpora / optional).exists():
                    monkeypatch.setitem(origin.files, file, None)
                elif sha256:
                    hashed[f"{corpus.folder}/{file}"] = (corpora / corpus.folder / file).read_bytes()
                mirror.files[f"{url}/{file}"] = hashed.get(f"{corpus.folder}/{file}", TRAIN)
    code, stdout, _ = cli("download", "--out", tmp_path)
    assert (code, stdout.count("licence: ")) == (0, 3)
    assert saved(tmp_path).items() >= hashed.items()
    assert len(hashed.keys() - {optional}) == 107 + 1 + 3
    assert len(read_examples(tmp_path / "webnlg2017/dev")) == 872
    assert len(read_examples(tmp_path / "agenda/unprocessed.val.json")) == 1000
