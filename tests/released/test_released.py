"""What each release stored opens whole in this one, and work goes on."""

import json
import shutil
import uuid

import pytest

from tests import services
from tests.released.keep import HERE, facts
from tests.running import Client, computed_afresh

RELEASES = ["0.1.0"]


@pytest.mark.parametrize("kept_as", ["data folder", "backup"])
@pytest.mark.parametrize("release", RELEASES)
def test_it_opens_whole(tmp_path, release, kept_as):
    shutil.unpack_archive(HERE / f"{release}.tar.xz", tmp_path, filter="data")
    expected = json.loads((tmp_path / "expected.json").read_text())
    if kept_as == "backup":
        shutil.rmtree(tmp_path / "data")
        services.new_site(tmp_path).run("cafed", "restore", "backup.zip")
    with services.embedded_setup(tmp_path) as site:
        assert facts(site, expected["token"], expected["fields"])[0] == expected["digests"]

        admin = Client(expected["token"], site.address)
        assignment = admin("jobs/1/next/", {})["assignment"]["id"]
        answer = {"key": str(uuid.uuid4()), "answers": {"active": [[1, 2]]}}
        assert admin(f"assignments/{assignment}/submit/", answer)["outcome"] == "counted"
        assert admin.results() == computed_afresh(site, admin)
