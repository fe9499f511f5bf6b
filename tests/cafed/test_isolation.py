"""An admin of one project gives the ids of another's objects, in every path, body and filter that takes an id."""

import json
import re
import uuid

from drf_spectacular.generators import SchemaGenerator

from tests.cafed.test_access import routes
from tests.furnished import furnish, id_word, path_words, undone
from tests.lab import Lab

COUNTS = """
    break_minutes days folds judgments_per_unit least lease_minutes max_faces max_words min_evidence min_faces min_words
    minutes most most_tries number page page_size pass_percent places repeats rounds seed units_per_try units_per_worker
    window
""".split()  # noqa: SIM905
"""The whole numbers that are no ids. Any other must be known to `id_word`."""
PAGE_FILTERS = {
    "units/": ["job", "channel", "activity", "parent"],
    "jobs/new/": ["job", "channel"],
    "review/": ["job"],
    "exports/": ["job"],
    "studies/new/": ["template"],
    "templates/new/": ["template"],
    "templates/{template}/preview/": ["unit"],
    "workers/{worker}/": ["with"],
    "units/{unit}/": ["job"],
    "analytics/units/": ["job", "unit", "worker", "without"],
}


class Prober:
    def __init__(self, lab):
        secret = Lab("Secret")
        self.lab, self.theirs, self.ours, self.client = lab, furnish(secret).ids, furnish(lab).ids, lab.client()

    def send(self, method, path, body=None):
        with undone():
            reply = self.client.generic(method, path, **_json(body))
            return reply.status_code, reply.getvalue().decode(errors="replace")

    def unknown(self, word):
        return 987654 if isinstance(self.theirs[word], int) else str(uuid.UUID(int=7))

    def tells_nothing(self, word, request):
        """`request(id)` must get the same for the other project's object as for one that does not exist."""
        (status, text), (expected, _) = (self.send(*request(id)) for id in (self.theirs[word], self.unknown(word)))
        assert (status, "Secret" in text) == (expected, False), request(self.theirs[word])
        return status, text

    def path(self, route, **given):
        words, ids = iter(path_words(route)), self.ours | {"project": self.lab.project.pk} | given
        return "/" + re.sub(r"<[^>]+>|\{[^}]+\}", lambda _: str(ids[next(words)]), route.lstrip("/"))


def _json(body):
    return {} if body is None else {"data": json.dumps(body), "content_type": "application/json"}


def check_paths(probe):
    for method, route in routes():
        for word in set(path_words(route)) & probe.theirs.keys() if "<int:project_id>" in route else ():
            if probe.theirs[word] != probe.ours[word]:
                status, _ = probe.tells_nothing(word, lambda id: (method, probe.path(route, **{word: id})))  # noqa: B023
                assert status in (302, 400, 404), route
                if method == "GET" and not re.search("/model|/tables/|/learn/", route):
                    assert probe.send(method, probe.path(route))[0] in (200, 302), route


def check_api(probe):
    schema = SchemaGenerator().get_schema(public=True)
    for route, operations in schema["paths"].items():
        for method, operation in operations.items() if "{project_id}" in route else ():
            path = probe.path(route)
            for each in operation.get("parameters", []):
                if method == "get" and each["in"] == "query" and (word := _word(each["name"], each["schema"])):
                    _, text = probe.tells_nothing(word, lambda id: ("GET", f"{path}?{each['name']}={id}"))  # noqa: B023
                    assert '"results":[{' not in text or "analytics" in path, path
            for content in list(operation.get("requestBody", {}).get("content", {}).values())[:1]:
                shape = schema["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
                for name, field in shape.get("properties", {}).items():
                    if word := _word(name, field):
                        id = probe.theirs[word]
                        body = {each: probe.ours.get(each, "x") for each in shape.get("required", [])}
                        status, text = probe.send(method.upper(), path, body | {name: [id] if "items" in field else id})
                        named = f'"{name}":"Invalid pk' in text
                        selects_nothing = "fields" not in text and (status in (400, 404) or '"units":0' in text)
                        assert named or selects_nothing, (path, text)


def _word(name, field):
    return id_word(name) if field.get("items", field).get("type") == "integer" and name not in COUNTS else None


def check_pages(probe):
    for page, names in PAGE_FILTERS.items():
        path = probe.lab.url(page.format(**probe.ours))
        assert probe.send("GET", path)[0] == 200, path
        for name in names:
            probe.tells_nothing(id_word(name), lambda id: ("GET", f"{path}?{name}={id}"))  # noqa: B023


def test_the_ids_of_another_projects_objects_get_nothing(lab, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    probe = Prober(lab)
    for check in (check_paths, check_api, check_pages):
        check(probe)
