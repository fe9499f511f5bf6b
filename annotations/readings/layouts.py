"""Known layouts. Each states only what its files do not say for themselves; the general reader does the rest."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath

from annotations.readings.headers import appliance_of, without_unit, words
from annotations.readings.naming import folders, household_of, stem
from annotations.readings.numbers import meanings
from annotations.tabular import Source, Table
from annotations.tabular.sources import loose_file
from annotations.tabular.text import decode


class Companions:
    """The small files that name a data set's channels, whether they were given too or lie beside those that were."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = {source.path: source for source in sources}
        self._texts: dict[PurePosixPath, str] = {}

    def text(self, *places: PurePosixPath) -> str:
        for place in places:
            if place not in self._texts:
                source = self._sources.get(place) or (loose_file(Path(place)) if Path(place).is_file() else None)
                self._texts[place] = decode(source.start(1 << 16)) if source else ""
        return next(filter(None, map(self._texts.get, places)), "")


COMPANION = re.compile(
    r"labels\.dat|\d\d_doc\.txt|channel_\d+_button_press\.dat|(\d\d_(summer|winter)|metadata)\.csv", re.I
)
"""Files of known data sets that hold no readings."""


@dataclass(frozen=True)
class Layout:
    name: str
    columns: str = ""
    """Known by having all these columns, however they are spelt..."""
    file: str = ""
    """...or, without a header, by a file name like this."""
    header: Callable[[Table, Companions], list[str]] | None = None
    household: Callable[[Source], str] = household_of
    units: Mapping[str, str] = field(default_factory=dict)
    """By a pattern for the channel's name; the first that matches counts."""
    leave_out: Mapping[str, str] = field(default_factory=dict)
    """By a pattern for the column's name, what it holds instead of a channel."""
    keys: Sequence[str] | None = None
    """The columns that tell channels apart, where other columns of text must not."""
    ignore: Sequence[str] = ()
    utc: bool = False
    date_order: str | None = None
    on_change: bool | None = None
    missing: float | None = None
    row_a_second: bool = False
    """There is no time column: the file is named after its day."""

    def matches(self, table: Table) -> bool:
        if self.columns:
            return set(map(_letters, self.columns.split(","))) <= {_letters(name) for name in table.header}
        if any(table.header) or not re.fullmatch(self.file, stem(table.source), re.I):
            return False
        return not self.row_a_second or (len(table.header) in (1, 16) and bool(meanings(table.sample[0][0])))


@lru_cache(maxsize=1 << 14)
def _letters(name: str) -> str:
    return words(without_unit(name)).replace(" ", "")


def _ukdale_header(table: Table, companions: Companions) -> list[str]:
    if stem(table.source).lower() == "mains":
        return ["unix", "mains", "apparent power", "voltage"]
    number = stem(table.source).split("_")[1]
    labels = dict(re.findall(r"(?m)^(\d+)[ \t]+(.*\S)", companions.text(table.source.path.with_name("labels.dat"))))
    label = labels.get(number, "channel")
    return ["unix", label if list(labels.values()).count(label) == 1 else f"{label} {number}"]


def _tracebase_header(table: Table, _: Companions) -> list[str]:
    folder = table.source.path.parent.name
    kind = (
        folder
        if folders(table.source) or appliance_of(folder) or table.source.path.parent.parent.name.endswith("complete")
        else "device"
    )
    return ["time", f"{kind} {stem(table.source).split('_')[1]}", "mean over 8 s"]


def _eco_place(source: Source) -> tuple[str, str]:
    """The household's and the plug's numbers, from a path such as 04_plugs_csv/04/01/2012-10-06.csv."""
    match = re.search(r"(?:/(\d\d)(?:_plugs\w*|_sm\w*)?)?/(\d\d)/[^/]*$", source.path.as_posix())
    return (match[1] or "", match[2]) if match else ("", "")


def _eco_household(source: Source) -> str:
    house, last = _eco_place(source)
    number = house or (last if "_sm" in source.path.parent.parent.name else "")
    return f"ECO House {int(number)}" if number else ""


def _eco_header(table: Table, companions: Companions) -> list[str]:
    if len(table.header) > 1:
        phases = ["l1", "l2", "l3"]
        others = [f"{what} {phase}" for what in ("current", "voltage") for phase in phases]
        angles = [f"phase angle {number}" for number in range(1, 6)]
        return ["powerallphases", *(f"power{phase}" for phase in phases), "current neutral", *others, *angles]
    house, plug = _eco_place(table.source)
    doc = companions.text(*(folder / f"{house}_doc.txt" for folder in table.source.path.parents[:4]))
    names = dict(re.findall(r"(?m)^(\d\d): *(.+?) *\(no", doc))
    return [names.get(plug) or f"plug {plug or ' '.join(folders(table.source))}".strip()]


LAYOUTS = [
    Layout("Pecan Street Dataport", columns="dataid,localminute", units={"": "kW"}),
    Layout("Pecan Street Dataport", columns="dataid,local_15min", units={"": "kW"}),
    Layout("Pecan Street Dataport", columns="dataid,localhour", units={"": "kW"}),
    Layout(
        "REFIT",
        columns="time,aggregate,appliance1,appliance9",
        household=lambda source: household_of(source, "REFIT"),
        units={"": "W"},
        utc=True,
    ),
    Layout(
        "UK-DALE or REDD",
        file=r"channel_\d+|mains",
        header=_ukdale_header,
        household=lambda source: household_of(source, "either"),
        units={"": "W"},
    ),
    Layout(
        "ECO",
        file=r"\d{4}-\d\d-\d\d",
        header=_eco_header,
        household=_eco_household,
        units={"": "W"},
        missing=-1,
        row_a_second=True,
    ),
    Layout(
        "tracebase",
        file=r"dev(ice)?_[0-9a-f]+_.*",
        header=_tracebase_header,
        units={"": "W"},
        leave_out={"mean over 8 s": "a smoothed copy of the first column"},
        date_order="dmy",
    ),
    *(
        Layout("UCI household", columns=column, units={"global.active": "kW", "sub.metering": "Wh"}, date_order="dmy")
        for column in ("global_active_power", "sub_metering_1,sub_metering_2,sub_metering_3")
    ),
    Layout(
        "Home Assistant",
        columns="entity_id,state,last_changed",
        # The last word counts: Tasmota's watts are `plug_energy_power`.
        units={r"(energy|summation|(today|month|total)\w*_consumption)(?!\w*(power|current|demand))": "kWh-total"},
        leave_out={
            r"^(?!sensor\.)\w+\.|_battery$": "another kind of sensor",
            r"_factor(_\d+)?$": "a power factor",
            r"_consumption_a(_\d+)?$": "a current",
        },
        keys=["entityid"],
        utc=True,
        on_change=True,
    ),
    Layout("Shelly EM", columns="date/time_utc"),
    *(
        Layout(
            "Shelly Pro",
            columns=f"timestamp,{phase}total_act_energy",
            units={"total_act(_ret)?_energy": "Wh"},
            leave_out={"fund_|max_|min_|react|aprt": "a statistic beside the energy"},
        )
        for phase in ("a_", "")
    ),
    Layout(
        "CAFED's own export",
        columns="household,channel,time,local_time,label",
        keys=["household", "channel"],
        ignore=["worker", "label", "share", "probability", "judgments", "source"],
    ),
    Layout("TRAINSET", columns="series,timestamp,value,label", keys=["series"], ignore=["label"]),
]
GENERAL = Layout("")


def layout_of(table: Table) -> Layout:
    return next((layout for layout in LAYOUTS if layout.matches(table)), GENERAL)


def lookup(patterns: Mapping[str, str], name: str) -> str | None:
    return next((value for pattern, value in patterns.items() if re.search(pattern, name, re.I)), None)
