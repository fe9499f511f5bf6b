import shutil
import subprocess
import sys

import pytest
import requests

from tests import services


@pytest.fixture
def installed(tmp_path):
    """The `cafed` command of a wheel that was built from a copy of the sources, in an environment of its own."""
    uv = shutil.which("uv") or services.ROOT / ".tools/bin/uv"
    unwanted = shutil.ignore_patterns(".git", ".venv", ".tools", ".*_cache", "__pycache__", "node_modules", "static")
    source, home = shutil.copytree(services.ROOT, tmp_path / "source", ignore=unwanted), tmp_path / "environment"
    command = [uv, "sync", "--quiet", "--frozen", "--no-dev", "--no-editable", "--python", sys.executable]
    subprocess.run(["env", "-u", "VIRTUAL_ENV", f"UV_PROJECT_ENVIRONMENT={home}", *command], cwd=source, check=True)
    shutil.rmtree(source)
    return home / "bin/cafed"


def test_the_installed_package_serves_the_demo_with_a_link_for_each_role(tmp_path, installed):
    with services.embedded_setup(tmp_path, "demo", installed) as site:
        people = {role: requests.Session() for role in ("admin", "researcher", "expert", "annotator")}
        for role, session in people.items():
            link = site.printed(rf"^{role}: (\S+)$")
            assert "seeded simulator" in session.get(link).text
            assert requests.get(link).status_code == 403
        api = f"{site.address}/api/v1/projects/1"
        assert [session.get(f"{api}/scores/").status_code for session in people.values()] == [200, 200, 403, 403]

        scores = {row["name"]: row for row in people["admin"].get(f"{api}/scores/").json()["results"]}
        assert scores["sim-expert-1"]["f1"] > scores["sim-weak"]["f1"] > scores["sim-spammer"]["f1"]
        assert [name for name, row in scores.items() if row["standing"] == "paused"] == ["sim-spammer"]
        assert people["admin"].get(f"{api}/benchmarks/?practice=false").json()["count"] == 30

        assert people["annotator"].get(f"{site.address}/projects/1/start/").ok
        assert requests.get(f"{site.address}/static/cafed/work.js").headers["Content-Encoding"] == "gzip"
        assert "openapi" in requests.get(f"{site.address}/api/schema/").text
        assert not (tmp_path / "data/cafed.sqlite3").exists()
