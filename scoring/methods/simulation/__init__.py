"""Simulated curves and workers, for the demo, the policy's defaults and the benchmarks. Nothing here is real data.

curves = mixed_curves(30, seed=1)
people = [PROFILES[name] for name in ("expert", "average", "all-idle")]
unit, worker = everyone_answers(len(curves), len(people))
answers = paint(curves, people, unit, worker, seed=2)
"""

from scoring.methods.simulation.answers import choose, paint
from scoring.methods.simulation.appliances import APPLIANCES
from scoring.methods.simulation.curves import Curves, Day, channel_days, mixed_curves
from scoring.methods.simulation.people import PROFILES, Profile, everyone_answers, some_answer, telemetry

__all__ = [
    "APPLIANCES",
    "PROFILES",
    "Curves",
    "Day",
    "Profile",
    "channel_days",
    "choose",
    "everyone_answers",
    "mixed_curves",
    "paint",
    "some_answer",
    "telemetry",
]
