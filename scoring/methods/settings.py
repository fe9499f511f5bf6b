"""The constants of the paper's formulas."""

from dataclasses import dataclass

from annotations.errors import BadInput

DIFFICULTY = {"easy": 0.2, "medium": 0.3, "difficult": 0.5}
"""The coefficient D of each level."""
LARGEST = 20
"""No constant may be larger. Higher powers of a count of minutes would come near the limits of a float."""


@dataclass(frozen=True)
class Settings:
    alpha: float = 1.0
    """The exponent of F1."""
    beta: float = 1.0
    """The exponent of the Hamming score."""
    gamma: float = 1.0
    """The exponent of the activity score in the combined score, and of the true positives in the weight."""
    delta: float = 1.0
    """The exponent of WAVE in the weight."""
    remember: float = 1.0
    """How much the past counts in the online score: 0 forgets it."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 <= value <= LARGEST:
                raise BadInput(f"“{name}” must lie between 0 and {LARGEST}.")
