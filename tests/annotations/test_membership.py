from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from annotations.membership import issue_link
from annotations.models import Invitation, Role, Token, User, Worker
from tests.lab import PASSWORD


def account(name, password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def invite(lab, by=None, **fields):
    return lab.api(by).post(lab.api_url("invitations/"), fields)


def test_only_one_first_admin_is_made_however_many_links_were_printed(db, client):
    first, second = (f"/enter/{issue_link(None)}/" for _ in range(2))
    assert "too short" in client.post(first, account("founder", "short")).text
    assert client.post(first, account("founder")).url == "/projects/new/"
    assert [Client().post(link, account("intruder")).status_code for link in (first, second)] == [403, 403]
    assert list(User.objects.values_list("username", "is_superuser")) == [("founder", True)]


def test_a_sign_in_link_works_once(lab, client):
    link = f"/enter/{issue_link(lab.admin.user)}/"
    assert client.get(link, follow=True).context["user"] == lab.admin.user
    assert Client().get(link).status_code == 403


@pytest.mark.parametrize("role", Role.values)
def test_an_invitation_gives_its_role_and_has_only_so_many_places(lab, role):
    link = invite(lab, role=role, places=2).json()["url"]
    assert [Client().post(link, account(name)).status_code for name in "abc"] == [302, 302, 403]
    assert list(Worker.objects.exclude(pk=lab.admin.pk).values_list("role", flat=True)) == [role] * 2
    assert not User.objects.filter(username="c").exists()


def test_expired_withdrawn_and_made_up_invitations_let_nobody_in(lab, client):
    expired, withdrawn = (invite(lab).json() for _ in range(2))
    Invitation.objects.filter(pk=expired["id"]).update(expires=timezone.now() - timedelta(seconds=1))
    lab.api().delete(lab.api_url(f"invitations/{withdrawn['id']}/"))
    for link in (expired["url"], withdrawn["url"], "/join/guess/"):
        assert "Ask for a new link" in client.post(link, account("stranger")).text
    assert User.objects.count() == 1


def test_an_invitation_neither_lifts_a_ban_nor_changes_a_role(lab):
    worker = lab.member("worker")
    Worker.objects.filter(pk=worker.pk).update(standing="banned")
    lab.client(worker).post(invite(lab, role="admin").json()["url"])
    assert Worker.objects.values_list("role", "standing").get(pk=worker.pk) == ("annotator", "banned")


def test_researchers_invite_only_those_below_them(lab):
    researcher = lab.member("researcher", Role.RESEARCHER)
    assert [invite(lab, researcher, role=role).status_code for role in Role.values] == [201, 201, 403, 403]


def test_usernames_do_not_depend_on_case(lab, client):
    assert "That username is taken" in client.post(invite(lab).json()["url"], account("LAB-Admin")).text
    assert client.post("/login/", {"username": "LAB-ADMIN", "password": PASSWORD}).url == "/"


def test_annotators_cannot_create_projects(lab):
    assert lab.api(lab.member("worker")).post("/api/v1/projects/", {"name": "Mine"}).status_code == 403
    reply = lab.api().post("/api/v1/projects/", {"name": "Second", "timezone": "Mars/Olympus"})
    assert "not a time zone" in reply.json()["fields"]["timezone"]


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(lab):
    made = lab.api().post("/api/v1/tokens/", {"name": "script"}).json()
    script = APIClient(headers={"Authorization": f"Bearer {made['secret']}"})
    assert script.get("/api/v1/tokens/").json()["results"][0]["secret"] == ""
    assert made["secret"] not in str(Token.objects.values().get())
    assert lab.api(lab.member("other")).delete(f"/api/v1/tokens/{made['id']}/").status_code == 404
    assert script.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert script.get("/api/v1/projects/").status_code == 401
