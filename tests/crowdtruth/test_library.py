import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from annotations.kinds.definitions import check_definition
from cafed.cli import main
from crowdtruth.library import LIBRARY, adopt


@pytest.mark.parametrize("name", LIBRARY)
def test_each_template_is_sound_and_prints_as_json(name):
    assert check_definition(LIBRARY[name]) == LIBRARY[name]
    printed = CliRunner().invoke(main, ["templates", name.lower()]).stdout
    assert json.loads(printed) == {"name": name, **LIBRARY[name]}


@pytest.mark.parametrize(
    ("name", "count"), [("RelEx", 12 + 1), ("EventEx", 12), ("LocEx", 26), ("TimeEx", 11), ("PartEx", 5)]
)
def test_the_taxonomies_are_whole(name, count):
    assert len(set(LIBRARY[name]["questions"][-1]["options"]) - {"other"}) == count


def test_the_command_lists_the_library_without_django():
    code = "import sys; from cafed.cli import main; main(['templates'], standalone_mode=False); "
    ran = subprocess.run([sys.executable, "-c", code + "sys.exit('django' in sys.modules)"], capture_output=True)
    assert (ran.returncode, ran.stdout.decode().splitlines()) == (0, list(LIBRARY))
    assert len(LIBRARY) == 12


def test_an_unknown_name_is_answered_with_the_known_ones():
    result = CliRunner().invoke(main, ["templates", "Nope"])
    assert result.exit_code == 1
    assert "RelExDir" in result.stderr


def test_a_project_adopts_a_template_once(lab):
    copy = adopt(lab.activity, "RelDir")
    assert (copy.needs, copy.questions) == (["term1", "term2", "relation"], LIBRARY["RelDir"]["questions"])
    assert adopt(lab.activity, "RelDir") == copy
    assert adopt(lab.activity, "Power curve") == lab.template
