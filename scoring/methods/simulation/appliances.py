"""How each appliance draws power through a day, and which of it a person caused."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from annotations.kinds.vectors import Floats


@dataclass(frozen=True)
class Home:
    """What stays the same from day to day on one household's channel."""

    power: float
    """How strong its appliances are; 1 is typical."""
    pace: float
    """How long their cycles run; 1 is typical."""
    wake: int
    """The minute at which the residents get up."""


@dataclass
class Sketch:
    """One day while it is drawn."""

    home: Home
    rng: Generator
    watts: Floats
    away: bool
    uses: list[list[int]] = field(default_factory=list)
    """What a person caused."""
    decoys: list[list[int]] = field(default_factory=list)
    """What looks like use but runs by itself."""

    def standby(self, watts: float) -> None:
        self.watts += watts * self.home.power * self.rng.normal(1, 0.03, len(self.watts))

    def run(self, into: list[list[int]], start: float, *stages: tuple[float, float], ripple: float = 0.02) -> int:
        """Draw stages of (minutes, watts) one after the other, and return the minute after them."""
        load = np.repeat([watts for _, watts in stages], [max(1, round(minutes)) for minutes, _ in stages])
        end = int(start) + len(load)
        first, last = max(int(start), 0), min(end, len(self.watts))
        if first < last:
            load = load[first - int(start) : last - int(start)]
            self.watts[first:last] += load * self.home.power * self.rng.normal(1, ripple, len(load)).clip(0.2)
            into.append([first, last])
        return end

    def around(self, *hours: tuple[float, float]) -> list[float]:
        """Minutes of habits, each given as (hours after getting up, the chance that it happens today)."""
        today = [hour for hour, chance in hours if self.rng.random() < chance and not self.away]
        return [self.home.wake + self.rng.normal(60 * hour, 25) for hour in today]


def kettle(day: Sketch) -> None:
    for start in day.around((0.3, 0.95), (3, 0.5), (6, 0.5), (9.5, 0.6), (13, 0.7)):
        day.run(day.uses, start, (day.rng.uniform(2, 5), 2300), (1, day.rng.uniform(400, 1800)))


def car(day: Sketch) -> None:
    for start in day.around((3, 0.25), (11.5, 0.8)):
        day.run(day.uses, start, (day.rng.uniform(70, 220), 3300), (8, 2400), (7, 1500), (6, 700), ripple=0.006)


def oven(day: Sketch) -> None:
    day.standby(4)
    for start in day.around((5, 0.35), (11, 0.8)):
        thermostat = [(day.rng.uniform(3, 6), 45), (day.rng.uniform(2, 4), 2100)] * int(day.rng.integers(3, 9))
        day.run(day.uses, start, (12 * day.home.pace, 2400), *thermostat)


def washer(day: Sketch) -> None:
    day.standby(2)
    for start in day.around((2, 0.7), (10.5, 0.5)):
        heat, wash = (day.rng.uniform(10, 22), 2000), (day.rng.uniform(25, 45) * day.home.pace, 160)
        rinse = [(5, 12), (7, 190), (2, 380)] * 2
        day.run(day.uses, start, (6, 90), heat, wash, *rinse, (3, 12), (9, 520), ripple=0.08)


def dishwasher(day: Sketch) -> None:
    day.standby(3)
    for start in day.around((1.2, 0.3), (13, 0.8)):
        soak = (day.rng.uniform(25, 40) * day.home.pace, 70)
        day.run(day.uses, start, (9, 75), (16, 1900), soak, (8, 8), (10, 70), (13, 1900), (14, 8), (3, 45))


def living_room(day: Sketch) -> None:
    day.standby(24)
    for hour in (-4, 8):
        day.run(day.decoys, day.home.wake + 60 * hour, (30 * day.home.pace, 60), ripple=0.01)
    for start in day.around((0.6, 0.5), (5.5, 0.35)):
        day.run(day.uses, start, (day.rng.uniform(20, 60), 115), ripple=0.07)
    for start in day.around((12, 0.92)):
        day.run(day.uses, start, (day.rng.uniform(40, 90), 120), (day.rng.uniform(30, 130), 175), ripple=0.07)


def fridge(day: Sketch) -> None:
    day.standby(2)
    doors = sorted(day.around((0.4, 0.9), (5.5, 0.6), (11, 0.95), (13.5, 0.3)))
    on, off = 14 * day.home.pace, 34 * day.home.pace
    minute = -day.rng.uniform(0, on + off)
    while minute < len(day.watts):
        if doors and doors[0] <= minute:
            doors.pop(0)
            minute = day.run(day.uses, minute, (1, 230), (2, 135), (on * day.rng.uniform(1.9, 3), 105), ripple=0.04)
        else:
            minute = day.run(day.decoys, minute, (1, 170), (on * day.rng.uniform(0.9, 1.1), 92))
        rest = minute + off * day.rng.uniform(0.9, 1.1)
        minute = max(minute + 4, min([rest, *doors[:1]]))


def kitchen(day: Sketch) -> None:
    day.standby(11)
    for start in np.arange(-day.rng.uniform(0, 70), len(day.watts), 75 * day.home.pace):
        day.run(day.decoys, start, (1, 190), (22 * day.home.pace, 105))
    for start in day.around((0.4, 0.9), (5.5, 0.6), (11.2, 0.9)):
        lights = (day.rng.uniform(6, 25), 65)
        day.run(day.uses, start, lights, (day.rng.uniform(2, 7), day.rng.uniform(700, 1300)), lights, ripple=0.05)


@dataclass(frozen=True)
class Appliance:
    draw: Callable[[Sketch], None]
    difficulty: str
    note: str
    """How to tell use from idling, as a coach would put it."""


APPLIANCES = {
    "Car": Appliance(car, "easy", "The charger draws nothing when idle. Mark each charge, with its tapering end."),
    "Kettle": Appliance(kettle, "easy", "Every spike is a use. They last a few minutes, so zoom in to find the edges."),
    "Living room": Appliance(
        living_room,
        "medium",
        "The flat floor is standby, and the smooth blocks at the same hours every day are a timer. Mark the rest.",
    ),
    "Oven": Appliance(
        oven, "medium", "The thermostat switches the heat on and off. Mark the whole session, with its gaps."
    ),
    "Washer": Appliance(
        washer, "medium", "One wash runs from filling to the last spin. Mark it as one stretch, with its pauses."
    ),
    "Dishwasher": Appliance(
        dishwasher, "difficult", "Two heating peaks and the quiet stages around them are one programme. Mark it all."
    ),
    "Fridge": Appliance(
        fridge,
        "difficult",
        "The regular cycles are the compressor, and are idle. Mark the longer runs that follow an opened door.",
    ),
    "Kitchen": Appliance(
        kitchen,
        "difficult",
        "A freezer cycles on this circuit day and night. Mark the cooking on top of it, from lights on to lights off.",
    ),
}
