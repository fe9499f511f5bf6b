from typing import Any

from frontend.tables import Score
from scoring.glossary import SCORES


def score(name: str, **options: Any) -> Score:
    return Score(*SCORES[name], **options)
