"""A hand described in words and figures."""

import math

from inkpad.align.tremor import Tremor, find_tremor
from inkpad.hand.hand import Hand

PRINT_BELOW, CURSIVE_ABOVE = 0.2, 0.7  # Shares of small letters that join the one before.
EVEN_BELOW, VARIED_ABOVE = 0.19, 0.29  # The lower and upper quartiles of `Habits.variability` in the corpus.


def traits(hand: Hand) -> dict[str, str]:
    """Each trait's name, and its value ready to show."""
    habits = hand.style.habits
    degrees, joined = round(math.degrees(math.atan(habits.slant))), 1 / (1 + math.exp(-habits.joining))
    kind = "print" if joined < PRINT_BELOW else "cursive" if joined > CURSIVE_ABOVE else "mixed"
    spread = "low" if habits.variability < EVEN_BELOW else "high" if habits.variability > VARIED_ABOVE else "medium"
    found = {
        "Kind": f"{kind} ({joined:.0%} of small letters join)",
        "Slant": f"{abs(degrees)} degrees to the {'right' if degrees > 0 else 'left'}" if degrees else "upright",
        "x-height": f"{habits.x_height_mm:.1f} mm",
        "Pen lifts per word": f"{habits.lifts_per_word:.1f}",
        "Variability": "too little ink to tell"
        if math.isnan(habits.variability)
        else f"{spread} (a letter strays {habits.variability:.0%} of the x-height from its usual form)",
    }
    if tremor := tremor_of(hand):
        fate = "kept" if hand.record.keep_tremor else "taken out"
        found["Tremor"] = f"{tremor.hertz:.1f} Hz, {tremor.amplitude_mm:.1f} mm; {fate}"
    return found


def tremor_of(hand: Hand) -> Tremor | None:
    """The tremor in the latest session that has one. `Hand.keep_tremor` chooses whether it is written."""
    used = (session for session in reversed(hand.sessions) if not session.excluded)
    return next(filter(None, (find_tremor([s.ink for s in session.samples], hand.models) for session in used)), None)
