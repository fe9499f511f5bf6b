"""Against a stand-in provider that signs real ID tokens and checks the client's secret and PKCE."""

import base64
import hashlib
import time
from urllib.parse import urlencode

import pytest
import requests
from django.test import Client
from joserfc import jwt
from joserfc.jwk import ECKey
from playwright.sync_api import expect

from annotations import membership
from annotations.models import Identity, Invitation, Role, User
from tests import services
from tests.lab import PASSWORD
from tests.stand_in import stand_in


def new_key():
    return ECKey.generate_key("P-256", {"kid": "1"})


@pytest.fixture
def provider(settings):
    with stand_in() as service:
        service.key, service.claims, asked = new_key(), {"sub": "42", "preferred_username": "Ann Lee"}, {}

        def authorize(request):
            asked.update(request.query)
            back = urlencode({"code": "granted", "state": asked["state"]})
            return 302, {"Location": f"{asked['redirect_uri']}?{back}"}, ""

        def token(request):
            proof = base64.urlsafe_b64encode(hashlib.sha256(request.query["code_verifier"].encode()).digest())
            sent = proof.decode().rstrip("="), request.query["code"], request.headers["Authorization"]
            if sent != (asked["code_challenge"], "granted", f"Basic {base64.b64encode(b'cafed:hush').decode()}"):
                return 400, {}, {"error": "invalid_grant"}
            now = int(time.time())
            claims = {"iss": service.url, "aud": "cafed", "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
            signed = jwt.encode({"alg": "ES256", "kid": "1"}, claims | service.claims, service.key)
            return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}

        service.routes |= {
            "/.well-known/openid-configuration": {
                "issuer": service.url,
                "authorization_endpoint": f"{service.url}/authorize",
                "token_endpoint": f"{service.url}/token",
                "jwks_uri": f"{service.url}/keys",
                "id_token_signing_alg_values_supported": ["ES256"],
            },
            "/keys": {"keys": [service.key.as_dict(private=False)]},
            "/authorize": authorize,
            "/token": token,
        }
        settings.OIDC_ISSUER, settings.OIDC_NAME = service.url, "Campus"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "cafed", "hush"
        yield service


def way_back(browser, path="/sso/", **fields):
    return requests.get(browser.post(path, fields).context["address"], allow_redirects=False).headers["Location"]


def sign_on(browser, path="/sso/", **fields):
    return browser.get(way_back(browser, path, **fields))


def test_an_invited_person_joins_and_returns_in_a_browser(provider, live_server, transactional_db, lab, browser):
    with browser.new_context(base_url=live_server.url) as context:
        page = context.new_page()
        page.goto(f"/join/{membership.invite(lab.admin, Role.EXPERT).secret}/")
        for button in ("Join with Campus", "Sign in with Campus"):
            page.get_by_role("button", name=button).click()
            expect(page.get_by_role("link", name="Ann-Lee")).to_be_visible(timeout=30_000)
            page.get_by_role("button", name="Sign out").click()
    assert lab.project.workers.get(user__username="Ann-Lee").role == Role.EXPERT


def test_nobody_gets_in_uninvited_or_by_claiming_a_name_or_an_address(provider, lab, client):
    User.objects.update(email="boss@example.org")
    provider.claims |= {"preferred_username": "lab-admin", "email": "boss@example.org", "email_verified": True}
    assert "No account here" in sign_on(client).text
    invitation = membership.invite(lab.admin)
    back = way_back(client, invitation=invitation.secret)
    Invitation.objects.all().delete()
    assert (client.get(back).status_code, User.objects.count()) == (403, 1)
    sign_on(client, invitation=membership.invite(lab.admin).secret)
    assert client.get("/").context["user"].username == "lab-admin-2"


def test_a_member_connects_and_disconnects_with_their_password(provider, lab):
    ann, bob = (lab.client(lab.member(name)) for name in ("ann", "bob"))
    connection = {"form": "connection", "password": PASSWORD}
    assert "not your current password" in ann.post("/account/", connection | {"password": "wrong"}).text
    sign_on(ann, "/account/", **connection)
    assert sign_on(bob, "/account/", **connection).status_code == 409
    browser = Client()
    assert [sign_on(browser, next=then).url for then in ("/account/", "//example.org/")] == ["/account/", "/"]
    assert browser.get("/").context["user"].username == "ann"
    ann.post("/account/", connection)
    assert sign_on(Client()).status_code == 403


@pytest.mark.parametrize("fault", ["iss", "aud", "nonce", "exp", "key", "secret", "browser"])
def test_a_sign_in_that_does_not_check_out_is_refused(provider, lab, client, settings, fault):
    Identity.objects.create(user=lab.admin.user, issuer=provider.url, subject="42")
    assert sign_on(Client()).status_code == 302
    if fault == "key":
        provider.key = new_key()
    elif fault == "secret":
        settings.OIDC_CLIENT_SECRET = "wrong"
    elif fault != "browser":
        provider.claims[fault] = 1 if fault == "exp" else "other"
    assert client.get(way_back(Client() if fault == "browser" else client)).status_code == 403
    assert client.get("/").status_code == 302


def test_a_provider_that_is_down_or_not_set_up_gives_a_clear_reply(db, client, settings):
    assert client.post("/sso/").status_code == 404
    settings.OIDC_ISSUER = f"http://127.0.0.1:{services.free_port()}"
    assert "cannot be reached" in client.post("/sso/").text
