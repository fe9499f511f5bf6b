"""Schemathesis makes valid and invalid requests for every API route, in a project with something of everything."""

import os
import socket

import requests
import schemathesis
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from annotations.models import Token
from tests.furnished import furnish, id_word, path_words, undone

EXAMPLES = int(os.environ.get("CAFED_EXAMPLES", 4))
"""For each route and mode."""


def cases(operation, mode):
    found = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode, path_parameters={each.name: 1 for each in operation.path_parameters}))
    def collect(case):
        found.append(case)

    try:
        collect()
    except Unsatisfiable:
        assert mode == GenerationMode.NEGATIVE  # A route that takes nothing cannot be given something wrong.
    return found


def with_real_ids(value, ids, word=""):
    """Made-up ids would stop nearly every request at the door."""
    if isinstance(value, dict):
        return {name: with_real_ids(each, ids, id_word(name)) for name, each in value.items()}
    if isinstance(value, list):
        return [with_real_ids(each, ids, word) for each in value]
    return ids.get(word, value) if type(value) is int else value


def test_no_request_causes_a_server_error(lab, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    (token := Token(user=lab.admin.user, name="spare")).issue()
    ids = furnish(lab).ids | {"project": lab.project.pk, "token": token.pk}
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: [])  # No generated address is ever called.
    client, statuses, failures = lab.client(), [], {}
    for result in schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True)).get_all_operations():
        operation = result.ok()
        gaps = [part[1:-1] for part in operation.path.split("/") if part.startswith("{")]
        for mode in GenerationMode:
            for case in cases(operation, mode):
                case.path_parameters = {
                    gap: ids.get(word, "x") for gap, word in zip(gaps, path_words(operation.path), strict=True)
                }
                if mode == GenerationMode.POSITIVE:
                    case.body, case.query = with_real_ids(case.body, ids), with_real_ids(case.query, ids)
                sent = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
                with undone():
                    try:
                        reply = client.generic(
                            sent.method, sent.path_url, sent.body or b"", sent.headers.get("Content-Type", "")
                        )
                        reply.getvalue()
                        statuses.append(reply.status_code)
                    except Exception as error:
                        failures[operation.label] = f"{error!r:.200} from {sent.path_url} {sent.body!r:.300}"
    assert not failures, "\n".join(f"{label}: {failure}" for label, failure in failures.items())
    assert max(statuses) < 500
    assert sum(status < 300 for status in statuses) > len(statuses) / 5
