"""A stand-in for an OpenAI-compatible chat endpoint, on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: dict | None = None
    delay: float = 0


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        server.bodies.append(json.loads(body))
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = server.replies[min(len(server.bodies), len(server.replies)) - 1]
        if isinstance(reply, str):
            choice = {"index": 0, "message": {"role": "assistant", "content": reply}}
            reply = Raw(200, json.dumps({"choices": [choice]}))
        time.sleep(reply.delay)
        with suppress(OSError):
            self.send_response(reply.status)
            for pair in {"content-type": "application/json", **(reply.headers or {})}.items():
                self.send_header(*pair)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def chatting(*replies):
    """It gives the replies in turn, and then the last again."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.replies, server.bodies, server.headers = replies, [], []
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
