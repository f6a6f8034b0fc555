"""Clients that stall, or ask for much, with no proxy in front."""

import resource
import select
import socket
from contextlib import ExitStack

import pytest

from tests.support.shop import SHOP

IMPORT = "/v1/sites/shop/decisions/import?dry_run=true"


@pytest.fixture
def send(service):
    """Sends the start of a POST on a connection of its own, and leaves that open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with ExitStack() as opened:

        def start(path, length, body, key=None):
            client = opened.enter_context(socket.create_connection(("127.0.0.1", service.port), 60))
            head = [f"POST {path} HTTP/1.1", "Host: localhost", "Origin: http://localhost"]
            head += [f"Content-Length: {length}" if length else "Transfer-Encoding: chunked"]
            form = "Content-Type: application/x-www-form-urlencoded"
            head += [f"Authorization: Bearer {key}" if key else form]
            client.sendall("\r\n".join([*head, "", ""]).encode() + body)
            return client

        yield start


def status(client):
    return int(client.recv(12)[9:])


def test_a_thousand_stalled_clients_hold_up_nobody_and_are_dropped(shop, send):
    stalled = []
    for _ in range(250):
        stalled += [
            send("/console", 100, b"secret="),
            send("/console", None, b"7\r\nsecret=\r\n"),
            send("/v1/sites/shop/recommendations", 100, b"{", shop.key),
            send(IMPORT, 10**7, b"subject,", shop.key),
        ]
    assert shop.get("/healthz").ok
    assert shop.advice(subject="ann")
    assert shop.ok("GET", "/v1/sites/shop")["name"] == SHOP["name"]
    assert [status(client) for client in stalled[:4]] == [408] * 4


def test_a_long_body_is_refused_unread_from_a_stranger_or_past_its_limit(shop, send):
    assert status(send("/console", 10**6, b"")) == 413
    assert status(send(IMPORT, 10**6, b"", "sk_unknown")) == 401
    assert status(send(IMPORT, 10**9, b"", shop.key)) == 413


def test_one_tenants_large_files_hold_up_no_other_tenant(shop, new_api, send):
    other = new_api()
    other.ok("PUT", "/v1/sites/shop", SHOP)
    rows = "".join(f"person-{number:030},ads,deny\n" for number in range(25_000))
    file = f"subject,setting,decision\n{rows}".encode()
    # The last byte of each comes at the same time, so that all are ready to be read.
    uploads = [send(IMPORT, len(file), file[:-1], shop.key) for _ in range(16)]
    for upload in uploads:
        upload.sendall(file[-1:])

    assert other.advice(subject="ann")
    assert other.ok("POST", IMPORT, data=b"subject,setting,decision\nann,ads,deny")["imported"] == 1
    answered, _, _ = select.select(uploads, [], [], 0)
    assert len(answered) < 8
    assert [status(upload) for upload in uploads] == [200] * 16
