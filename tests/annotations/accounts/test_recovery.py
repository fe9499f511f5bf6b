import re

import pytest
from django.test import Client

from annotations.models import Role, User
from tests import services
from tests.lab import PASSWORD

NEW = "another long one"
CHOSEN = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def ann(lab, settings):
    settings.SENDS_MAIL = True
    return lab.member("ann")


def path_in(text):
    return re.search(r"https?://[^/]+(/\S+)", text)[1]


def give_address(browser, address, password=PASSWORD):
    return browser.post("/account/", {"form": "address", "email": address, "password": password})


def choose_password(path):
    """After a mail scanner has followed the link."""
    assert Client().get(path, follow=True).status_code == 200
    browser = Client()
    assert browser.post(browser.get(path).url, CHOSEN, follow=True).context["user"].username == "ann"
    assert Client().login(username="ann", password=NEW)
    assert "expired or been used" in Client().get(path, follow=True).text


def test_a_confirmed_address_resets_the_password_and_ends_other_sessions(lab, ann, mailoutbox, settings):
    settings.SITE_URL = "https://labels.example.org"
    browser = lab.client(ann)
    give_address(browser, "ann@example.org")
    browser.get(path_in(mailoutbox.pop().body))
    known, unknown = (Client().post("/reset/", {"email": each}) for each in ("ANN@example.org", "bob@example.org"))
    assert all("a link is on its way" in reply.text for reply in (known, unknown))
    [mail] = mailoutbox
    assert (mail.to, "https://labels.example.org/reset/" in mail.body) == (["ann@example.org"], True)
    choose_password(path_in(mail.body))
    assert browser.get("/account/").status_code == 302


def test_an_address_counts_only_once_its_account_confirms_it(lab, ann, mailoutbox):
    browser = lab.client(ann)
    assert "not your current password" in give_address(browser, "ann@example.org", "wrong").text
    give_address(browser, "typo@example.org")
    link = path_in(mailoutbox.pop().body)
    assert (Client().get(link).status_code, lab.client().get(link).status_code) == (302, 403)
    Client().post("/reset/", {"email": "typo@example.org"})
    assert (mailoutbox, set(User.objects.values_list("email", flat=True))) == ([], {""})
    browser.get(link)
    assert "Yours is typo@example.org" in browser.get("/account/").text
    give_address(browser, "")
    assert User.objects.get(username="ann").email == ""


def test_nobody_gets_more_than_three_mails_an_hour(lab, ann, mailoutbox):
    User.objects.filter(username="ann").update(email="ann@example.org")
    statuses = [Client().post("/reset/", {"email": "ann@example.org"}).status_code for _ in range(4)]
    assert (statuses, len(mailoutbox)) == ([200, 200, 200, 429], 3)


def test_a_mail_server_that_is_down_is_reported_to_the_owner_alone(lab, ann, settings):
    closed = {"host": "127.0.0.1", "port": services.free_port()}
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": closed}}
    User.objects.filter(username="ann").update(email="ann@example.org")
    assert "could not be sent" in give_address(lab.client(ann), "new@example.org").text
    assert "a link is on its way" in Client().post("/reset/", {"email": "ann@example.org"}).text


def test_without_mail_the_sign_in_page_leads_to_the_console(lab, cafed, client):
    lab.member("ann")
    assert 'href="/reset/"' in client.get("/login/").text
    assert "cafed link USERNAME" in client.get("/reset/").text
    choose_password(path_in(cafed("link", "Ann").stdout))
    assert "no user named bob" in cafed("link", "bob").stderr


def test_the_sites_admin_makes_reset_links_and_a_projects_admin_does_not(lab, ann):
    def ask(by, name):
        return lab.api(by).post("/api/v1/reset-links/", {"username": name})

    assert ask(lab.member("boss", Role.ADMIN), "ann").status_code == 403
    assert ask(lab.admin, "lab-admin").status_code == 403
    choose_password(path_in(ask(lab.admin, "ann").json()["url"]))


def test_changing_the_password_needs_the_current_one(lab, ann):
    browser = lab.client(ann)
    for password, changed in (("", False), ("wrong", False), (PASSWORD, True)):
        browser.post("/account/", {"form": "password", "password": password, **CHOSEN})
        assert Client().login(username="ann", password=NEW) == changed
    assert browser.get("/account/").status_code == 200
