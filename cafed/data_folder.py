"""The folder that holds the secret key, uploaded files and, in the embedded setup, the database."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs

KEY_FILE = "secret-key"


def data_folder() -> Path:
    folder = Path(os.environ.get("CAFED_DATA_DIR") or platformdirs.user_data_path("cafed")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / KEY_FILE
    if not path.exists():
        # Linking is atomic, so processes that start together end up with the same key.
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def clear_leftovers(folder: Path) -> None:
    """Of a folder for temporary files: those that a killed process left behind, a day or more ago."""
    for path in folder.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > 24 * 3600:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
