"""`python -m tests.released.keep` adds this release's sample: the simulated demo's data folder, and its backup.

Run it once for each release that changes what is stored. A sample is never changed afterwards.
"""

import hashlib
import json
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import requests

from tests import services

HERE = Path(__file__).parent
LISTS = ("units", "channels", "judgments", "workers", "decisions", "jobs", "templates", "benchmarks", "uploads")
DERIVED = {"flag", "has_gold", "wants_experts", "priority", "task", "progress", "preview"}
BUILD = """
from annotations.models import Token, User
from cafed.demo.build import build
build()
print(Token(user=User.objects.get(username="admin"), name="sample").issue())
"""


def facts(site, token, fields=None):
    """A digest of each list and of each unit's content and file. With `fields`, only of the fields known back then."""
    client, digests, seen = requests.Session(), {}, {}
    client.headers["Authorization"] = f"Bearer {token}"

    def get(path):
        reply = client.get(site.address + path)
        assert reply.ok, (path, reply.text)
        return reply

    def note(name, rows):
        seen[name] = fields[name] if fields else sorted({field for row in rows for field in row} - DERIVED)
        kept = [{field: row.get(field) for field in seen[name]} for row in rows]
        digests[name] = [len(rows), hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()]

    for project in get("/api/v1/projects/").json()["results"]:
        root = f"/api/v1/projects/{project['id']}/"
        lists = {name: get(f"{root}{name}/?page_size=5000").json()["results"] for name in LISTS}
        lists["contents"] = [get(f"{root}units/{unit['id']}/").json() for unit in lists["units"]]
        files = [get(unit["media"]).content for unit in lists["contents"] if unit.get("media")]
        lists["files"] = [{"sha256": hashlib.sha256(file).hexdigest()} for file in files]
        for name, rows in lists.items():
            note(f"{project['id']} {name}", rows)
    return digests, seen


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        new = services.new_site(folder)
        new.run("cafed", "setup")
        token = new.run("cafed", "manage", "shell", "--no-imports", "--command", BUILD).strip()
        with services.embedded_setup(folder) as site:
            digests, fields = facts(site, token)
        new.run("cafed", "backup", "backup.zip")
        Path(folder, "expected.json").write_text(json.dumps({"token": token, "fields": fields, "digests": digests}))
        with tarfile.open(HERE / f"{version('cafed')}.tar.xz", "w:xz") as archive:
            for name in ("data", "backup.zip", "expected.json"):
                archive.add(Path(folder, name), name)
