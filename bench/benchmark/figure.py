"""What the benchmark reports."""

import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    target: str
    met: bool | None
    """None where there is no target."""

    def cells(self) -> list[str]:
        return [self.name, self.measured, self.target, {True: "met", False: "MISSED", None: ""}[self.met]]

    def __str__(self) -> str:
        return "; ".join(filter(None, self.cells()))


def ratio(name: str, pairs: list[tuple[float, float]], most: float | None, unit: str = "s") -> Figure:
    """The median of the ratios within rounds, on which a machine's drift has less effect than on the times."""
    value = statistics.median(mine / other for mine, other in pairs)
    mine, other = (statistics.median(side) for side in zip(*pairs))
    measured = f"{value:.2f} ({mine:.2f} {unit} against {other:.2f} {unit})"
    if most is None:
        return Figure(name, measured, "", None)
    return Figure(name, measured, f"at most {most}", value <= most)


def table(figures: list[Figure]) -> str:
    rows = [["Figure", "Measured", "Target", "Result"], *(figure.cells() for figure in figures)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def expect(what: str, found: object, wanted: object) -> None:
    """A wrong result has no time."""
    if found != wanted:
        raise AssertionError(f"{what}: found {found}, expected {wanted}")
