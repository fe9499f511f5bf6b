"""Tables that sort, filter and page through the URL, over a queryset or a data frame."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import django_tables2 as tables
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django_tables2.data import TableData

if TYPE_CHECKING:
    import pandas as pd

PAGE_SIZE = 50
NUMERIC = {"td": {"class": "number"}, "th": {"class": "number"}}


class Table(tables.Table):
    searchable = False


class Explained(tables.Column):
    """A column whose meaning is one hover away."""

    def __init__(self, name: str | None = None, meaning: str = "", **options: Any) -> None:
        super().__init__(name, **options)
        self.meaning = meaning


class Score(Explained):
    def __init__(self, name: str | None = None, meaning: str = "", digits: int = 2, **options: Any) -> None:
        super().__init__(name, meaning, attrs=NUMERIC, **options)
        self.digits = digits

    def render(self, value: float) -> str:
        return f"{value:,.{self.digits}f}"


class Count(Score):
    def __init__(self, name: str | None = None, meaning: str = "", **options: Any) -> None:
        super().__init__(name, meaning, digits=0, **options)


class Badge(Explained):
    def render(self, value: str) -> str:
        return format_html('<span class="badge {}">{}</span>', value.lower(), value.capitalize())


class Day(Explained):
    def render(self, value: Any) -> str:
        return format_html("<time>{}</time>", value.isoformat())


class Time(Explained):
    def render(self, value: Any) -> str:
        return format_html("<time>{}</time>", timezone.localtime(value).strftime("%Y-%m-%d %H:%M"))


class Tick(tables.Column):
    """A checkbox per row, sent as `name` with the form whose id is `form`."""

    def __init__(self, name: str, form: str, accessor: str = "id") -> None:
        header = format_html('<input type="checkbox" data-check-all="{}" aria-label="Select all">', name)
        super().__init__(header, accessor=accessor, orderable=False)
        self.input_name, self.form = name, form

    def render(self, value: int) -> str:
        box = '<input type="checkbox" name="{}" form="{}" value="{}" aria-label="Select">'
        return format_html(box, self.input_name, self.form, str(value))


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows as dictionaries, with None for what is undefined."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


class FrameData(TableData):
    """Sorts in pandas, and turns only the rows that are shown into dictionaries."""

    data: pd.DataFrame

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, rows: slice) -> list[dict[str, Any]]:
        return records(self.data.iloc[rows])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(records(self.data))

    @property
    def model(self) -> None:
        return None

    def order_by(self, aliases: Sequence[Any]) -> None:
        keys = [key for alias in aliases for key in self.table.columns[alias.bare].order_by]
        self.data = self.data.sort_values(
            [key.bare for key in keys],
            ascending=[key.is_ascending for key in keys],
            kind="stable",
            key=lambda column: column.str.lower() if column.dtype == "str" else column,
        )


def search(rows: QuerySet | pd.DataFrame, columns: Sequence[str], text: str) -> Any:
    """The rows that hold every word of the text in one of the columns."""
    for word in text.replace("\0", "").split()[:10]:
        if isinstance(rows, QuerySet):
            rows = rows.filter(Q.create([(f"{column}__icontains", word) for column in columns], Q.OR))
        else:
            hits = [rows[column].astype("str").str.contains(word, case=False, regex=False) for column in columns]
            rows = rows[sum(hits) > 0]
    return rows


def configure(
    request: HttpRequest,
    table: type[Table],
    rows: QuerySet | pd.DataFrame,
    columns: Sequence[str] = (),
    **options: Any,
) -> Table:
    """The table as the URL asks for it. With `columns` to look in, it has a search box.

    Show it with `{% render_table table %}`. Give each of several tables on a page its own `prefix`.
    """
    if columns:
        rows = search(rows, columns, request.GET.get(options.get("prefix", "") + "q", ""))
    built = table(rows if isinstance(rows, QuerySet) else FrameData(rows), **options)
    built.searchable = bool(columns)
    return tables.RequestConfig(request, paginate={"per_page": PAGE_SIZE}).configure(built)
