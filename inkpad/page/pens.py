"""The pens that a page can be written with. `render.tracks` draws their lines."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pen:
    """Each pair is the response to the logs of pressure and of speed."""

    label: str
    width: float  # In x-heights, unless the page gives one.
    widening: tuple[float, float]  # Of the log of the width.
    density: float  # The share of the ink's full colour in an ordinary stroke.
    darkening: tuple[float, float]
    nib: float = 0.0  # How much thinner it is along the nib's edge than across.
    grain: float = 0.0  # How much of the ink the paper's tooth can keep off.
    rim: float = 0.0  # How much paler the middle of the line dries than its edges. Below 0, the edges are paler.
    feather: float = 0.0  # How far ink creeps along the fibres, as a share of the width.


def colour_code(rgb: tuple[int, int, int]) -> int:
    """As ink's `COLOUR` channel holds it, where 0 is the page's own."""
    return 1 + int.from_bytes(rgb)


PENS = {
    "ballpoint": Pen("Ballpoint", 0.13, (0.5, -0.08), 0.88, (0.36, -0.07), grain=0.3, rim=-0.08, feather=0.02),
    "fountain": Pen("Fountain pen", 0.16, (0.55, -0.14), 0.84, (0.18, -0.24), 0.55, grain=0.05, rim=0.2, feather=0.025),
    "felt": Pen("Felt tip", 0.22, (0.22, -0.12), 0.9, (0.08, -0.14), grain=0.12, rim=0.06, feather=0.035),
    "pencil": Pen("Pencil", 0.16, (0.35, 0.0), 0.72, (0.42, -0.03), 0.15, grain=0.95, rim=-0.3, feather=0.07),
}
