import os
import re
import subprocess
import sys

from django.core.management import call_command

from annotations.models import Token
from tests.meter_files import meter_csv
from tests.services import ROOT


def test_the_schema_is_valid_and_describes_every_route_without_guessing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/projects/{project_id}/assignments/{id}/submit/" in (tmp_path / "schema.yml").read_text()


def test_the_reference_page_draws_itself_without_outside_requests(lab, visit):
    page = visit(lab.admin, "/api/docs/")
    page.get_by_placeholder("Filter by tag").fill("tokens")
    page.get_by_role("link", name="tokens").click()
    page.get_by_text("/api/v1/tokens/", exact=False).first.wait_for()
    assert page.get_by_role("button", name="Authorize").first.is_visible()


def test_the_script_in_the_docs_runs(lab, live_server, background_tasks, tmp_path):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL).group(1)
    (tmp_path / "house.csv").write_text(meter_csv())
    env = os.environ | {"SITE": live_server.url, "TOKEN": Token(user=lab.admin.user, name="docs").issue()}
    done = subprocess.run([sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[[600, 660]]\n", "")
