"""Servers on loopback: any reply at all, a SPARQL endpoint, and Wikidata's Action API."""

import json
import sqlite3
import threading
import unicodedata
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pyoxigraph as ox

ENTITY = "http://www.wikidata.org/entity/"


def plain(text):
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def names_in_store(store):
    """(id, name, whether it is the label), the best-known items first."""
    (index,) = Path(store).glob("tempqa-data-*/names.sqlite")
    rows = sqlite3.connect(index).execute("SELECT iri, text, rank FROM names ORDER BY id")
    return [(iri[len(ENTITY) :], text, not rank) for iri, text, rank in rows if f"{ENTITY}Q" in iri]


def names_in_files(*files):
    quads = (quad for file in files for quad in ox.parse(path=file))
    return [
        (quad.subject.value[len(ENTITY) :], quad.object.value, link.endswith("#label"))
        for quad in quads
        if (link := quad.predicate.value).endswith(("#label", "#altLabel"))
        if quad.subject.value.startswith(ENTITY + "Q")
    ]


class Server:
    """Serves `reply(request) -> (status, headers, body)` on loopback, and keeps the requests."""

    def __init__(self, reply):
        self.requests = requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                self.form = dict(parse_qsl(urlsplit(self.path).query) + parse_qsl(form))
                requests.append(self)
                if found := reply(self):
                    status, headers, body = found
                    self.send_response(status)
                    for name, value in {"Content-Length": len(body), **headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None  # a client that gives up closes the socket
        self.url = f"http://127.0.0.1:{self._http.server_port}/"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


def sparql_reply(*files):
    """What a `Server` needs to be an endpoint for the files."""
    store = ox.Store()
    for file in files:
        store.load(path=file)
    return _reply_from(store)


def store_reply(folder):
    """The same, for a store of tempqa's."""
    (triples,) = Path(folder).glob("tempqa-data-*/triples")
    return _reply_from(ox.Store.read_only(str(triples)))


def _reply_from(store):
    def reply(request):
        body = store.query(request.form["query"]).serialize(format=ox.QueryResultsFormat.JSON)
        return 200, {"Content-Type": "application/sparql-results+json"}, body

    return reply


class ActionApi(Server):
    """A stand-in for the two searches, over a list of names.

    It is no cleverer than the real one is known to be: `wbsearchentities` matches the start of a
    name, and `list=search` whole words, each without regard to case. Neither forgives a typo.
    """

    def __init__(self, names):
        super().__init__(self.reply)
        self._lock = threading.Lock()
        self._names = sqlite3.connect("", check_same_thread=False)
        self._names.execute("CREATE TABLE names (id, text, is_label, plain)")
        rows = ((*name, plain(name[1])) for name in names)
        self._names.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", rows)
        self._names.executescript(
            """CREATE INDEX by_start ON names (plain);
            CREATE INDEX by_id ON names (id);
            CREATE VIRTUAL TABLE words USING fts5 (plain, content='');
            INSERT INTO words (rowid, plain) SELECT rowid, plain FROM names;"""
        )

    def answer(self, form):
        with self._lock:
            if form.get("action") == "wbsearchentities" and form.keys() >= {"search", "language"}:
                return self._by_start(form["search"], min(50, int(form.get("limit", 7))))
            if (form.get("action"), form.get("list")) == ("query", "search"):
                return self._by_words(form["srsearch"], int(form.get("srlimit", 10)))
        error = {"code": "badvalue", "info": "Unrecognized request.", "*": "See the API's usage."}
        return {"error": error, "servedby": "stand-in"}

    def reply(self, request):
        if request.form.get("format") != "json":
            return 200, {"Content-Type": "text/html"}, b"<!DOCTYPE html><html>API help</html>"
        if request.headers.get("User-Agent", "python").lower().startswith("python"):
            return 403, {}, b"Please set a user-agent and respect our robot policy"
        body = json.dumps(self.answer(request.form)).encode()
        return 200, {"Content-Type": "application/json; charset=utf-8"}, body

    def _by_start(self, text, limit):
        sql = """SELECT id, text, is_label FROM names WHERE plain BETWEEN ?1 AND ?1 || char(1114111)
                 ORDER BY plain != ?1, rowid LIMIT 500"""
        hits = {}
        for id_, name, is_label in self._names.execute(sql, (plain(text),)).fetchall():
            match = {"type": "label" if is_label else "alias", "language": "en", "text": name}
            hit = {"id": id_, "concepturi": ENTITY + id_, "title": id_, "match": match}
            hits.setdefault(id_, hit | ({} if is_label else {"aliases": [name]}))
        found = list(hits.values())[:limit]
        for hit in found:
            sql = "SELECT text FROM names WHERE id = ? AND is_label"
            hit.update(("label", label) for (label,) in self._names.execute(sql, (hit["id"],)))
        more = {"search-continue": limit} if len(hits) > limit else {}
        return {"searchinfo": {"search": text}, "search": found, **more, "success": 1}

    def _by_words(self, text, limit):
        words = " ".join(f'"{word}"' for word in plain(text).replace('"', " ").split())
        sql = """SELECT id FROM names WHERE rowid IN
                 (SELECT rowid FROM words WHERE words MATCH ? LIMIT 500) ORDER BY rowid"""
        ids = list(dict.fromkeys(id_ for (id_,) in self._names.execute(sql, (words or '""',))))
        hits = [{"ns": 0, "title": id_, "snippet": ""} for id_ in ids[:limit]]
        return {
            "batchcomplete": "",
            "query": {"searchinfo": {"totalhits": len(ids)}, "search": hits},
        }
