"""Installs a peer into a virtual environment of its own, outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import platformdirs

CACHE = Path(os.environ.get("CAFED_BENCH_DIR") or platformdirs.user_cache_path("cafed-benchmarks"))
"""Peers and generated inputs are kept here between runs."""
PYTHON = "3.11"
"""The newest that every peer runs on: `crowdtruth` needs pandas 1."""


def environment(name: str, *requirements: str) -> Path:
    """The folder that holds the peer's `python` and commands. Run them from another folder than the checkout."""
    home = CACHE / "peers" / name
    if not (home / "installed").exists():
        uv = shutil.which("uv") or Path(__file__).parents[1] / ".tools/bin/uv"
        CACHE.mkdir(parents=True, exist_ok=True)
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", PYTHON, home], check=True, cwd=CACHE)
        install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", home / "bin/python"]
        subprocess.run([*install, *requirements], check=True, cwd=CACHE)
        (home / "installed").touch()
    return home / "bin"
