"""What `entries/marked.ts` needs to show answers on a text, a picture or a video, and to take the right one."""

from typing import Any

from annotations.kinds.base import Question

DRAWN = {("text", "spans"), ("image", "boxes"), ("video", "intervals")}


def marked(shown: dict[str, Any], question: Question, rows: list[dict[str, Any]], edit: str) -> dict[str, Any] | None:
    """`edit` is the id of the input that holds the right answer."""
    if (shown["medium"], question["kind"]) not in DRAWN:
        return None
    always_asked = {key: value for key, value in question.items() if key != "when"} | {"prompt": "The right answer"}
    drawn = [{key: row[key] for key in ("label", "answer", "tone")} for row in rows]
    return {"unit": shown, "question": always_asked, "rows": drawn, "edit": edit}


def with_the_unit_on_top(figures: list[dict[str, Any]], shown: dict[str, Any]) -> list[dict[str, Any]]:
    """A picture or video is shown once: by the question that is marked on it, if there is one."""
    if shown["medium"] in ("image", "video"):
        figures = sorted(figures, key=lambda figure: not figure["marked"])
    if shown["medium"] in ("text", "image", "video") and not figures[0]["marked"]:
        figures[0]["above"] = {"unit": shown}
    return figures
