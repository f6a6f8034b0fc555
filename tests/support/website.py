"""Somebody else's web server, on loopback: it serves what a test says, and notes each request."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Visit:
    path: str
    headers: Message
    body: bytes
    status: int = 0


def policy_page(policy, banner="Free delivery this week"):
    """A text whose first line is its title, inside a shop's menu and footer."""
    title, *paragraphs = filter(None, policy.splitlines())
    return f"""<!doctype html><title>{title}</title>
        <div class="promo">{banner}</div>
        <nav><a href="/">Home</a> <a href="/basket">Basket</a></nav>
        <main><h1>{title}</h1>{"".join(f"<p>{text}</p>" for text in paragraphs)}</main>
        <footer><a href="/terms">Terms</a> <a href="/privacy">Privacy Policy</a></footer>"""


class Website(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.visits = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, path, body="", status=200, **headers):
        """Returns the URL. `body` may also be a function that writes the whole reply itself."""
        body = body.encode() if isinstance(body, str) else body
        headers = {name.replace("_", "-").lower(): value for name, value in headers.items()}
        defaults = {"content-type": "text/html; charset=utf-8"}
        if status == 200 and not callable(body):
            defaults["etag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        self.pages[path] = status, {k: v for k, v in (defaults | headers).items() if v}, body
        return self.url + path

    def visits_to(self, path):
        return [visit for visit in self.visits if visit.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages.get(self.path, (404, {}, b"Not found"))
        if "etag" in headers and self.headers["If-None-Match"] == headers["etag"]:
            status, body = 304, b""
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.visits.append(Visit(self.path, self.headers, sent, status))
        with suppress(ConnectionError):
            if callable(body):
                body(self.wfile)
                return
            self.send_response(status)
            for name, value in ({"content-length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

    do_HEAD = do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
