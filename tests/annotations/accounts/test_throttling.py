from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from limits import parse

from annotations import membership, throttling
from annotations.models import Tally, Token, User
from tests.lab import PASSWORD


def sign_in(password, name="lab-admin", address="203.0.113.1"):
    return Client(REMOTE_ADDR=address).post("/login/", {"username": name, "password": password})


@pytest.fixture
def lower(monkeypatch):
    return lambda limit, most: monkeypatch.setattr(limit, "rate", parse(f"{most} per hour"))


def test_ten_wrong_passwords_stop_that_account_at_that_address_for_a_while(lab):
    assert {sign_in("wrong", name).status_code for name in ["lab-admin", "LAB-ADMIN"] * 5} == {200}
    refused = sign_in(PASSWORD)
    assert (refused.status_code, 890 < int(refused["Retry-After"]) <= 900) == (429, True)
    assert "Try again in 15 min" in refused.text
    assert sign_in(PASSWORD, lab.member("neighbour").name).status_code == 302
    assert sign_in(PASSWORD, address="203.0.113.2").status_code == 302
    assert not any(word in str(list(Tally.objects.values())) for word in ("lab-admin", "203.0"))
    Tally.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert sign_in(PASSWORD).status_code == 302
    assert not Tally.objects.exists()


def test_guesses_sent_together_get_no_more_tries(transactional_db, lab):
    def guess(_):
        try:
            return sign_in("wrong").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(guess, range(24))) == [200] * 10 + [429] * 14


def test_guessing_from_many_addresses_or_at_many_accounts_is_stopped(lab, lower):
    lower(throttling.PASSWORDS_BY_ACCOUNT, 3)
    lower(throttling.PASSWORDS_BY_ADDRESS, 3)
    assert [sign_in("wrong", address=f"198.51.100.{n}").status_code for n in range(4)] == [200, 200, 200, 429]
    assert [sign_in("wrong", f"name{n}").status_code for n in range(4)] == [200, 200, 200, 429]


def test_the_account_page_is_no_way_round_the_limit(lab):
    browser, new = lab.client(), {"new_password1": "another long one", "new_password2": "another long one"}
    replies = [browser.post("/account/", {"form": "password", "password": "wrong", **new}) for _ in range(11)]
    assert [reply.status_code for reply in replies] == [200] * 10 + [429]


def test_a_thousand_people_behind_one_address_can_each_mistype_and_join(lab):
    for limit in (throttling.PASSWORDS_BY_ADDRESS, throttling.JOINS):
        limit.count("203.0.113.1")
    Tally.objects.update(count=1000)
    link = f"/join/{membership.invite(lab.admin).secret}/"
    fields = {"username": "last", "password1": PASSWORD, "password2": PASSWORD}
    assert Client(REMOTE_ADDR="203.0.113.1").post(link, fields).status_code == 302
    assert [sign_in(password, "last").status_code for password in ("wrong", PASSWORD)] == [200, 302]


def test_invitations_and_study_links_share_a_limit_on_newcomers(lab, lower):
    lower(throttling.JOINS, 2)
    invitation = f"/join/{membership.invite(lab.admin, places=9).secret}/"
    offer = lab.api().post(lab.api_url(f"jobs/{lab.job(lab.days(1)).pk}/platforms/link/"), {})
    study = offer.json()["status"]["Address"].partition("?")[0]
    fields = {"password1": PASSWORD, "password2": PASSWORD}
    replies = [
        Client().post(link, {"username": name, "id": name, **fields})
        for link, name in zip([invitation, study] * 2, "abcd", strict=True)
    ]
    assert [reply.status_code for reply in replies] == [302, 302, 429, 429]
    assert User.objects.count() == 3


@pytest.mark.parametrize(
    "guess",
    [
        lambda client: client.get("/join/guess/"),
        lambda client: client.get("/enter/guess/"),
        lambda client: client.get("/reset/MQ/guess/"),
        lambda client: client.get("/take-part/guess/"),
        lambda client: client.post("/api/v1/hooks/guess/"),
        lambda client: client.get("/api/v1/projects/", headers={"Authorization": "Bearer guess"}),
    ],
)
def test_wrong_links_and_tokens_are_throttled_while_right_ones_pass_at_no_cost(lab, client, lower, guess):
    lower(throttling.BAD_SECRETS, 2)
    replies = [guess(client) for _ in range(3)]
    assert [(reply.status_code == 429, "Retry-After" in reply) for reply in replies] == [(False, False)] * 2 + [
        (True, True)
    ]
    token, invitation = Token(user=lab.admin.user).issue(), membership.invite(lab.admin)
    with CaptureQueriesContext(connection) as queries:
        assert client.get("/api/v1/projects/", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        assert client.get(f"/join/{invitation.secret}/").status_code == 200
    assert "tally" not in str(list(queries))


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "198.51.100.1", "127.0.0.1"),
        (1, "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        (2, "198.51.100.1, 203.0.113.7, 192.0.2.1", "203.0.113.7"),
        (1, "2001:db8:0:1:2:3:4:5", "2001:db8:0:1::/64"),
        (1, "::ffff:203.0.113.7", "203.0.113.7"),
        (1, "nonsense", "unknown"),
    ],
)
def test_the_address_is_the_one_that_our_own_proxy_saw(settings, proxies, forwarded, address):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": proxies}
    assert throttling.address_of(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == address
