"""A stand-in for the E-utilities on the loopback interface, and a clock that only pretends to wait."""

import json
import socket
import threading
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from kg2text.data.sources.pubmed import client


class Clock:
    now = 1000.0

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Service(HTTPServer):
    """Follows NCBI's documented rules.

    Attributes:
        entered: The day of entry of each PMID that the query finds.
        faults: By the number of a request, from 0: its reply, or a function that gives one.
        log: The utility, parameters and time of each request.
    """

    key = "s3cr3tkey0123"
    cap = page = 9999

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.clock, self.log, self.faults = Clock(), [], {}
        self.entered = dict.fromkeys(range(1, 4), date(2020, 1, 1))
        self.unknown, self.without_abstract, self.undated = set(), set(), set()
        self.refusals = 0

    def requests(self, utility):
        return [parameters for name, parameters, _ in self.log if name == utility]

    def answer(self, utility, parameters):
        fault = self.faults.get(len(self.log))
        self.log.append((utility, parameters, self.clock.now))
        key = parameters.get("api_key")
        if fault:
            return fault() if callable(fault) else fault
        if key not in (None, self.key):
            return 400, json.dumps({"error": "API key invalid", "api-key": key})
        if sum(self.clock.now - time < 0.999 for _, _, time in self.log) > (10 if key else 3):
            self.refusals += 1
            return 429, json.dumps({"error": "API rate limit exceeded", "api-key": key})
        root, body = getattr(self, utility)(parameters)
        return (
            200,
            f'<?xml version="1.0" ?><!DOCTYPE {root} SYSTEM "{self.url}/a.dtd"><{root}>{body}</{root}>',
        )

    def esearch(self, parameters):
        start, count = int(parameters.get("retstart", 0)), int(parameters.get("retmax", 20))
        if start >= self.cap:
            return "eSearchResult", "<ERROR>retstart is too large</ERROR>"
        hits = sorted(self.entered, reverse=True)
        if "mindate" in parameters:
            first, last = (
                datetime.strptime(parameters[k], "%Y/%m/%d").date() for k in ("mindate", "maxdate")
            )
            hits = [pmid for pmid in hits if first <= self.entered[pmid] <= last and pmid not in self.undated]
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in hits[: self.cap][start : start + min(count, self.page)])
        return "eSearchResult", f"<Count>{len(hits)}</Count><IdList>{ids}</IdList>"

    def efetch(self, parameters):
        return "PubmedArticleSet", "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Abstract><AbstractText>"
            f"{'' if pmid in self.without_abstract else f'Über <i>{pmid}</i>.'}</AbstractText></Abstract>"
            "</Article><KeywordList><Keyword>rest</Keyword></KeywordList></MedlineCitation></PubmedArticle>"
            for pmid in map(int, parameters["id"].split(","))
            if pmid not in self.unknown
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = url.query + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = self.server.answer(url.path.strip("/").removesuffix(".fcgi"), dict(parse_qsl(form)))
        if reply == "hang up":
            return
        status, body, *headers = reply
        self.send_response(status)
        for name, value in ({"Content-Type": "text/xml"} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def service(monkeypatch):
    entrez = pytest.importorskip("Bio.Entrez")
    with Service() as server:
        lookup = socket.getaddrinfo

        def only_this_server(host, port, *args, **kwargs):
            assert (host, port) == server.server_address
            return lookup(host, port, *args, **kwargs)

        monkeypatch.setattr(socket, "getaddrinfo", only_this_server)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("KG2TEXT_EUTILS_URL", server.url)
        monkeypatch.setenv("NCBI_EMAIL", "tests@example.org")
        monkeypatch.delenv("NCBI_API_KEY", raising=False)
        monkeypatch.setattr(client, "time", server.clock)
        monkeypatch.setattr(entrez, "time", server.clock)
        monkeypatch.setattr(entrez._open, "previous", 0)
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
