"""How a benchmark states its figures: each beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    """What the value was made of, such as our time and the peer's."""

    @property
    def holds(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def __str__(self) -> str:
        bounds = {"≥": self.at_least, "≤": self.at_most}
        target = ", ".join(f"{sign} {bound:g}{self.unit}" for sign, bound in bounds.items() if bound is not None)
        verdict = ("holds" if self.holds else "MISSED") if target else ""
        return f"| {self.name} | {self.value:.4g}{self.unit} | {target} | {verdict} | {self.detail} |"
