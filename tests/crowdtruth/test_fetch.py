"""Nothing here can leave this machine: the resolver is faked, and connections go to the stand-ins or nowhere."""

import socket
import time

import pytest

from annotations.errors import BadInput
from crowdtruth.fetch import fetch, is_public
from tests.stand_in import stand_in

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


@pytest.fixture
def web(monkeypatch, settings):
    """`public.test` has an address that counts as public. Every address leads to the one stand-in, and is recorded."""
    settings.FETCH_ALLOWED_NETWORKS = [f"{PUBLIC}/32"]
    with stand_in() as service:
        service.names = {
            "public.test": [PUBLIC],
            "inside.test": [PRIVATE],
            "both.test": [PUBLIC, PRIVATE],
            PRIVATE: [PRIVATE],
        }
        service.dialled = []

        def resolve(host, port, **hints):
            if host not in service.names:
                raise socket.gaierror
            found = service.names[host]
            service.names[host] = getattr(service, "afterwards", found)
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in found]

        def dial(address, timeout):
            service.dialled.append(address[0])
            connection = socket.socket()
            connection.connect(("127.0.0.1", service.port))
            return connection

        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setattr(socket, "create_connection", dial)
        service.routes["/page"] = "Hello"
        yield service


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.7.7",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_these_addresses_are_not_public(address):
    assert not is_public(address)


def test_an_ordinary_address_is_public():
    assert is_public("93.184.215.14")


def test_a_public_host_is_fetched_through_a_redirect(web):
    web.routes["/moved"] = (302, {"Location": "/page"}, "")
    assert fetch("http://public.test/moved") == b"Hello"


@pytest.mark.parametrize("host", ["inside.test", "both.test", PRIVATE])
@pytest.mark.parametrize("redirected", [False, True])
def test_a_private_host_is_never_dialled(web, host, redirected):
    web.routes["/moved"] = (302, {"Location": f"http://{host}/page"}, "")
    with pytest.raises(BadInput, match="not a public address"):
        fetch("http://public.test/moved" if redirected else f"http://{host}/page")
    assert web.dialled == [PUBLIC] * redirected


def test_a_name_cannot_change_its_address_after_the_check(web):
    web.afterwards = [PRIVATE]
    assert (fetch("http://public.test/page"), web.dialled) == (b"Hello", [PUBLIC])


def drip(request):
    for _ in range(200):
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    ("route", "limits", "message"),
    [
        (b"x" * 2**21, {"megabytes": 1}, "larger than 1 MB"),
        (drip, {"seconds": 0.2}, "more than 0.2 seconds"),
        ((302, {"Location": "/here"}, ""), {}, "too many redirects"),
        ((302, {"Location": "ftp://public.test/x"}, ""), {}, "could not be fetched"),
        ((503, {"Retry-After": "3600"}, ""), {}, "answered 503"),
    ],
    ids=["large", "slow", "circle", "scheme", "busy"],
)
def test_a_host_that_misbehaves_gets_a_message(web, route, limits, message):
    web.routes["/here"] = route
    with pytest.raises(BadInput, match=message):
        fetch("http://public.test/here", **limits)
