from typing import Any

import django_tables2 as tables

from frontend.tables import Score
from scoring.glossary import SCORES

UNIT_LINK = ("unit", [tables.A("project_id"), tables.A("unit_id")])


def score(name: str, **options: Any) -> Score:
    return Score(*SCORES[name], **options)
