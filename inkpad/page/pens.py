"""The pens that a page can be written with. `render.tracks` draws their lines."""

import math
from dataclasses import dataclass
from typing import Any

from inkpad.ink.dynamics import OwnPen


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
    softness: float = 0.0  # Over how much of the width an edge fades.


def colour_code(rgb: tuple[int, int, int]) -> int:
    """As ink's `COLOUR` channel holds it, where 0 is the page's own."""
    return 1 + int.from_bytes(rgb)


def coded_colour(code: float) -> str:
    """The inverse of `colour_code`, as #rrggbb."""
    return f"#{int(code - 1) % 2**24:06x}" if math.isfinite(code) else "#000000"


OWN = "own"  # The pen that a hand's pictures show. For a hand with none, a ballpoint.
PENS = {
    "ballpoint": Pen("Ballpoint", 0.13, (0.4, -0.08), 0.8, (0.42, -0.1), grain=0.3, rim=-0.08, feather=0.02),
    "fountain": Pen("Fountain pen", 0.16, (0.55, -0.14), 0.84, (0.18, -0.24), 0.55, grain=0.05, rim=0.2, feather=0.025),
    "felt": Pen("Felt tip", 0.22, (0.22, -0.12), 0.9, (0.08, -0.14), grain=0.12, rim=0.06, feather=0.035),
    "pencil": Pen("Pencil", 0.16, (0.35, 0.0), 0.72, (0.42, -0.03), 0.15, grain=0.95, rim=-0.3, feather=0.07),
    OWN: Pen("Own pen", 0.13, (0, 0), 0.85, (0, 0), grain=0.3, feather=0.06, softness=0.5),
}
BALLPOINT = PENS["ballpoint"]

BROADEST, FINEST = 0.17, 0.08  # In x-heights. An own pen is kept between these and what the person had.


def own_ink(pen: OwnPen | None, own_size_mm: float, size_mm: float) -> dict[str, Any]:
    """Settings of `Page`. The pen keeps its width, unless writing of this size would clot or starve."""
    if not pen:
        return {}
    share = pen.width_mm / own_size_mm
    finest, broadest = min(0.8 * share, FINEST) * size_mm, max(1.15 * share, BROADEST) * size_mm
    return {"pen": OWN, "colour": pen.colour, "pen_mm": min(max(pen.width_mm, finest, 0.02), broadest, 20)}
