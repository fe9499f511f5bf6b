"""What a column's name says: its unit, or that it measures something other than power."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_remembered = lru_cache(maxsize=1 << 14)
"""A thousand files, or households, ask about the same few names."""

_UNITS = {
    "kWh": r"k[ _]?w[ _·-]?hr?s?|kilowatt[ _-]?hours?",
    "MWh": r"mwh",
    "Wh": r"w[·-]?h|watt[ _-]?hours?",
    "kW": r"k[ _]?w(?:atts?)?|kilowatts?",
    "mW": r"(?-i:mW)|milliwatts?",
    "MW": r"(?-i:MW)|megawatts?",
    "W": r"w|watts?|wattage",
}
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z]{2})(?=[KW]|kW)))"
_UNIT = re.compile(
    rf"{_START}(?:{'|'.join(f'(?P<{unit}>{word})' for unit, word in _UNITS.items())})(?![^\W_]|/m[²2^])", re.I
)

_NEVER_POWER = {
    "reactive or apparent power": r"(reactive|apparent)(power)?|blindleistung|scheinleistung|k?varh?|k?vah?",
    "a power factor": r"pf|(power|pwr) ?factor|cos ?(phi)?|phase ?angle\w*",
    "a price": r"price|costs?|tariff|eur|gbp|usd|pence|p kwh",
    "a voltage": r"voltage\w*|volts?|spannung|tension",
}
_NOT_POWER = {
    "a voltage": r"v|kv|vrms|urms|leg \d v|u l \d",
    "a current": r"current\w*|(?<!guitar )(?<!hifi )amps?|amperes?|amperage|intensity|irms|ma|stromstärke|i l \d",
    "a frequency": r"frequency|freq|hz",
    "another kind of sensor": r"temp|temperatur\w*|humidity|pressure(?! (cooker|pump|washer))|illuminance|lux|rssi"
    r"|linkquality|signal|uptime|ppm|hpa|dbm|lit(re|er)s?|wind ?speed|visibility|latitude|longitude|percent"
    r"|battery level|soc|m 3",
    "a flag or a label": r"issues?|flags?|status|quality|label|valid|errors?|active$|occupancy|is \w+",
    "part of the date": r"^(year|month|week|day|hour|minute|second|weekday|day of \w+|dst|(utc )?offset|duration)$",
}
_POWER = r"power\w*|consumption|load|usage|demand|energy|leistung|puissance"
_PLAIN = rf"{_POWER}|values?|val|state|readings?|data|active|real|mean|avg|average|total|measurement|wert|verbrauch|p|y"
_PLAIN += "|elec|electricity"

_SYMBOLS = {"a current": "A I", "a frequency": "f F", "a voltage": "U VLN VLL", "a power factor": "DPF APF"}
_SYMBOLS["reactive or apparent power"] = "Q S Qt St"

_APPLIANCES = {
    "whole house": r"aggregate|mains|grid|global active|whole house|powerallphases",
    "fridge-freezer": r"fridge ?freezer",
    "fridge": r"fridge|refr[ie]gerator",
    "freezer": r"freezer",
    "dishwasher": r"dish ?wash(er|ing)",
    "washer-dryer": r"washer ?dryer|clotheswasher dryg?",
    "washing machine": r"washing ?machine|(clothes)?washer",
    "hair dryer": r"hair ?dryer",
    "dryer": r"(laundry|tumble)?dr[yi]er|dry[eg]",
    "kettle": r"(water)?kettle",
    "microwave": r"microwave\w*",
    "oven": r"oven|range|stove|cooker|hob",
    "toaster": r"toaster",
    "coffee machine": r"coffee\w*",
    "television": r"tv|television|entertainment",
    "computer": r"pc|computer|laptop|desktop",
    "lighting": r"lights?|lighting|lamps?",
    "electric car": r"car|ev|wallbox",
    "water heater": r"water ?(heater|boiler)|boiler",
    "heat pump": r"heat ?pump",
    "air conditioner": r"air$|air \d|air ?con\w*|airwindowunit|hvac",
    "heating": r"heater|heating|furnace",
    "solar": r"solar( \d)?$|pv",
    "living room": r"living ?room",
}


@_remembered
def words(name: str) -> str:
    """`WashingMachine_2` as `washing machine 2`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))


def folded(name: str) -> str:
    """The same for names that differ only in case, letter forms or a closing full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


@_remembered
def mentions(name: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", words(name)))


def unit_in(name: str) -> str | None:
    match = _unit_match(name)
    return match.lastgroup if match else None


@_remembered
def without_unit(name: str) -> str:
    match = _unit_match(name)
    if not match:
        return name
    rest = re.sub(r"\bin $", "", name[: match.start()]) + name[match.end() :]
    return re.sub(r"([ _])[ _]+", r"\1", re.sub(r"[(\[（]\s*[)\]）]", "", rest)).strip(" _-/,:.")


@_remembered
def _unit_match(name: str) -> re.Match[str] | None:
    """The last, except that a lone W (which may be a wing or a phase) yields to any other."""
    found = list(_UNIT.finditer(name))
    return next((match for match in reversed(found) if len(match[0]) > 1), found[-1] if found else None)


@_remembered
def other_quantity(name: str) -> str | None:
    """What the column holds, if that is not real power or energy."""
    if what := next((what for what, pattern in _NEVER_POWER.items() if mentions(name, pattern)), None):
        return what
    if unit_in(name):
        return None
    if other := re.search(r"[(\[]([kM]?J|k?Ws|Wmin|BTU|l)[)\]]", name):
        return f"in {other[1]}"
    if re.search(r"[€$£]", name):
        return "a price"
    if re.search(r"[°%]", name):
        return "another kind of sensor"
    if mentions(name, f"(?:{_POWER})(?! (?:status|flag|quality))") and not mentions(name, "v$|current$"):
        return None
    if re.search(r"[(\[]A[)\]]", name):
        return "a current"
    return next((what for what, pattern in _NOT_POWER.items() if mentions(name, pattern)), None)


def symbol_of(name: str, header: Sequence[str]) -> str | None:
    """What a name such as `I` or `oven_A` stands for where `P` or `oven_W` is beside it. Alone, it could be a plug."""
    symbol = re.split("[_ ]", name)[-1]
    if not any(name.removesuffix(symbol) + power in header for power in ("W", "kW", "P")):
        return None
    return next((what for what, symbols in _SYMBOLS.items() if symbol in symbols.split()), None)


@_remembered
def is_plain(name: str) -> bool:
    """Whether the name, like `Power (W)` or `value`, does not say what was metered."""
    return all(re.fullmatch(_PLAIN, word) for word in words(without_unit(name)).split())


def suggests_total(name: str) -> bool:
    return mentions(name, r"total|cumulative|cum|counter|meter reading|register|summation|zählerstand")


def appliance_of(name: str) -> str:
    return next((appliance for appliance, pattern in _APPLIANCES.items() if mentions(name, pattern)), "")
