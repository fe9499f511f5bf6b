"""Walks every address as every sort of person. A route that lets in more than researchers must be named here."""

import re
import uuid

import pytest
from django.test import Client
from django.urls import get_resolver

from annotations import standing
from annotations.models import Role


def named(text):
    return {route.strip() for route in text.split(",")}


PUBLIC = named("""
    GET /api/, GET /api/docs/, GET /api/hooks/*/, GET /enter/*/, GET /healthz, GET /join/*/, GET /login/,
    GET /take-part/*/, GET /reset/, GET /reset/*/*/, GET /sso/, GET /sso/callback/, GET /erased/
""")
SIGNED_IN = named("""
    DELETE /api/tokens/*/, GET /, GET /account/, GET /api/projects/, GET /api/tokens/, GET /logout/,
    GET /projects/new/, GET /quick-start/, GET /taking-part/, POST /api/projects/, POST /api/tokens/,
    GET /account/address/*/, GET /account/data/, GET /api/me/data/, POST /api/me/erase/
""")
ANNOTATORS = named("""
    GET /P/, GET /P/coaching/*/learn/, GET /P/jobs/*/onward/, GET /P/jobs/*/work/, GET /P/my-work/, GET /P/start/,
    GET /P/studies/*/take-part/, GET /api/P/, GET /api/P/assignments/*/, GET /api/P/badges/mine/,
    GET /api/P/coachings/*/mine/, GET /api/P/feedback/*/, GET /api/P/jobs/offered/, GET /api/P/leaderboard/,
    GET /api/P/media/*/, GET /api/P/studies/offered/, POST /api/P/assignments/*/skip/,
    POST /api/P/assignments/*/submit/, POST /api/P/coachings/*/proceed/, POST /api/P/jobs/*/next/,
    POST /api/P/leaderboard/, POST /api/P/studies/*/consent/, POST /api/P/studies/*/proceed/
""")
EXPERTS = named("""
    DELETE /api/P/pins/*/, DELETE /api/P/settlements/*/, GET /P/jobs/*/review/*/, GET /P/review/,
    GET /api/P/jobs/*/reviewed-units/*/, GET /api/P/review/, GET /api/P/settlements/, POST /api/P/pins/,
    POST /api/P/returns/, POST /api/P/settlements/
""")
ADMINS_ONLY = named("""
    DELETE /api/P/policy/, GET /P/settings/, PATCH /api/P/, PUT /api/P/, PATCH /api/P/policy/,
    POST /api/P/decisions/, POST /api/P/decisions/*/undo/, POST /api/P/decisions/dismiss/,
    POST /api/P/decisions/promote/, POST /api/P/decisions/undo-all/, POST /api/P/deletion/, POST /api/P/erasures/
""")
SAMPLES = {"int": "999999", "uuid": str(uuid.UUID(int=0))}


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            for method in sorted(set(getattr(each.callback, "actions", None) or ["get"]) - {"head", "options"}):
                yield method.upper(), prefix + str(each.pattern).lstrip("^")


def walk(lab, worker):
    """The reply to every route, by its short name. The ids are made up: a role is checked before any is looked up."""
    client, replies = lab.client(worker) if worker else Client(), {}
    for method, route in routes():
        if route != "api/schema/":
            path = route.replace("<int:project_id>", str(lab.project.pk))
            reply = client.generic(
                method, "/" + re.sub(r"<(?:(\w+):)?\w+>", lambda part: SAMPLES.get(part[1], "x"), path)
            )
            assert reply.status_code < 500, route
            name = re.sub(r"<[^>]*>", "*", route.replace("projects/<int:project_id>", "P")).replace("api/v1/", "api/")
            replies[f"{method} /{name}"] = reply
    return replies


def refused(reply):
    to_login = reply.status_code == 302 and reply.url.startswith("/login/")
    return to_login or reply.status_code == 401 or (reply.status_code == 403 and b"needs the role" in reply.getvalue())


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        (None, PUBLIC),
        (Role.ANNOTATOR, PUBLIC | SIGNED_IN | ANNOTATORS),
        (Role.EXPERT, PUBLIC | SIGNED_IN | ANNOTATORS | EXPERTS),
    ],
)
def test_strangers_annotators_and_experts_reach_only_what_is_named(lab, role, allowed):
    replies = walk(lab, role and lab.member("someone", role))
    assert {name for name, reply in replies.items() if not refused(reply)} == allowed


def test_researchers_reach_all_but_what_is_for_admins(lab):
    replies = walk(lab, lab.member("someone", Role.RESEARCHER))
    assert {name for name, reply in replies.items() if refused(reply)} == ADMINS_ONLY | {"POST /api/reset-links/"}


@pytest.mark.parametrize("who", ["banned", "outsider"])
def test_the_banned_and_admins_of_other_projects_reach_nothing_in_the_project(lab, who):
    worker = lab.member("someone", Role.ADMIN) if who == "banned" else type(lab)("Other").admin
    if who == "banned":
        standing.decide([worker], lab.admin, standing="banned")
    statuses = {name: reply.status_code for name, reply in walk(lab, worker).items() if "P/" in name}
    assert set(statuses.values()) == {403 if who == "banned" else 404}
