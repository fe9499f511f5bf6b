"""The five points that coaching teaches (section III of the CAFED paper), each drawn on simulated curves."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from scoring.methods.simulation import Day, channel_days

LEFT, WIDTH, TOP, HEIGHT = 52, 358, 18, 72
"""Of the plot within a sketch, in the units of its view box."""
SEED = 5


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    caption: str
    sketches: list[dict[str, Any]]


@cache
def lessons() -> list[Lesson]:
    dishwasher, oven, fridge, room = (_busy_days(name) for name in ("Dishwasher", "Oven", "Fridge", "Living room"))
    return [
        Lesson(
            "Start from the type of appliance",
            "Read the name above the curve, and picture how that machine works. A dishwasher heats, washes quietly, "
            "heats again and dries. Someone pressed the button once, so the whole programme is one activity.",
            "The quiet stages belong to the programme. Marking only the two peaks would miss most of it.",
            [_sketch(dishwasher[0], "Dishwasher", *_around(dishwasher[0].truth[-1], 40))],
        ),
        Lesson(
            "Idle is not the same as zero",
            "Many appliances draw a little power all the time, for a clock, a remote control or a network. That is "
            "standby, and nobody is using them. Find the floor of the curve first, and look for what rises above it.",
            "The floor lies above 0 W all evening. Only the rise is someone watching television.",
            [_sketch(room[0], "Living room", *_around(room[0].truth[-1], 120))],
        ),
        Lesson(
            "What repeats by the clock runs by itself",
            "People are irregular; timers and thermostats are not. Look along the time axis for an even rhythm, and "
            "compare with the other days in the week viewer. What breaks the pattern is usually a person.",
            "The two low blocks come at the same hours on both days, so they are a timer. The fridge keeps its "
            "rhythm, except when its door was opened.",
            [
                _sketch(room[0], "Living room, one day", 0, 1440),
                _sketch(room[1], "Living room, another day", 0, 1440),
                _sketch(fridge[0], "Fridge", *_around(fridge[0].truth[0], 170)),
            ],
        ),
        Lesson(
            "The same use can look different",
            "How much an appliance draws depends on what is asked of it and on its surroundings. A heater works hard "
            "in a cold room and rests in a warm one. Lower power, or a pause, need not mean that the use has ended.",
            "The cold oven heats without a break. Once it is hot, short bursts are enough, and it is still in use.",
            [_sketch(oven[0], "Oven", *_around(oven[0].truth[-1], 20))],
        ),
        Lesson(
            "Small wiggles are noise",
            "Meters are not exact, and the circuits inside an appliance make its power flicker. A real change is a "
            "step that is clearly larger than the flicker around it. Do not split or start an activity for less.",
            "The curve trembles throughout, and rises once more when another device joins in. It is all one stretch.",
            [_sketch(room[1], "Living room", *_around(room[1].truth[0], 25))],
        ),
    ]


def _busy_days(appliance: str) -> list[Day]:
    return [day for day in channel_days(appliance, 1, [1440] * 8, SEED) if day.truth]


def _around(stretch: list[int], margin: int) -> tuple[int, int]:
    return max(stretch[0] - margin, 0), min(stretch[1] + margin, 1440)


def _sketch(day: Day, name: str, start: int, end: int) -> dict[str, Any]:
    """What `studies/lessons.html` needs to draw these minutes, with the active ones shaded."""

    def x(minute: int) -> float:
        return round(LEFT + WIDTH * (min(max(minute, start), end) - start) / (end - start), 1)

    watts = day.watts[start:end]
    top = int(np.ceil(watts.max() / 50) * 50)
    heights = (TOP + HEIGHT * (1 - watts / top)).round(1)
    step = next(step for step in (30, 60, 120, 360) if (end - start) / step <= 5)
    return {
        "name": name,
        "top": top,
        "path": f"M{LEFT} {heights[0]}" + "".join(f"V{y}H{x(minute)}" for minute, y in enumerate(heights, start + 1)),
        "bands": [(x(first), round(x(last) - x(first), 1)) for first, last in day.truth if x(last) > x(first)],
        "ticks": [(x(at), f"{at // 60:02}:{at % 60:02}") for at in range(-(-start // step) * step, end, step)],
    }
