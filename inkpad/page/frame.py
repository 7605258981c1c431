"""A writer's habits on one page: where each line starts and stops, and how it runs. Lengths are in x-heights."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from inkpad.page.habits import USUAL_LINE, PageHabits, bow_scale
from inkpad.page.settings import Page
from inkpad.page.sway import MEMORY, WILDEST, Sway
from inkpad.page.writer import Ruling

RAGGED_MARGIN = 0.5  # The most by which any line starts late, before the writer's own wander.
DRIFT_WAVES = (19.0, 47.0)  # Wavelengths of a baseline's wander.
LEADING = 0.35  # Between one row's descenders and the next one's ascenders, where they are kept clear.
INTERLOCK = 1.0  # By which a long tail may reach into the next line, at the writer's own pitch.
SHORTEST_LINE, CLOSEST_RULES = 30, 3.0  # At which a person keeps their own size.
CREEP_LINES = 10  # A creeping margin goes as far as it would in this many lines.
MOST_WANDER = 0.14  # Of the line's length, given to a wandering margin.
MOST_RUN_ON = 0.4  # Of a margin that nobody has set.
MOST_TILT_RISE = 0.4  # From one end of a tilted word to the other.
DROP_PER_PITCH = 1 / math.sqrt(2 - 2 * MEMORY["drop"])  # The spread of lines about their places, over the pitch's.


@dataclass(frozen=True, eq=False)
class Frame:
    ruling: Ruling
    page: Page

    @cached_property
    def width(self) -> float:
        """Between the margins."""
        return (self.page.line_mm - self.page.pen_width_mm) / self.page.size_mm

    @cached_property
    def room(self) -> float:
        """For words. The ragged margin is apart, so that filling a row never pushes its start back."""
        return self.width - RAGGED_MARGIN

    @cached_property
    def habits(self) -> PageHabits:
        """The writer's, as far as this paper allows. Short lines stray less, and printed rules keep lines straight."""
        page, own = self.page, self.ruling.habits
        share = min(self.width / USUAL_LINE, 1) if page.paper_mm else 0
        free = bool(page.paper_mm) and not page.rule_mm
        sag = bow_scale(self.width) * free
        wander = 2 * WILDEST * own.margin_wander + CREEP_LINES * abs(own.margin_creep)
        margin = min(1, MOST_WANDER * self.width / (wander or 1)) if share and page.align == "left" else 0
        spare = MOST_RUN_ON * page.margins_mm[1] / page.size_mm if page.margin_mm is None and margin else 0
        return replace(
            own,
            size_spread=own.size_spread * bool(share),
            growth=own.growth * share,
            pitch=own.pitch if share or own.pitch > self.clear_pitch + INTERLOCK else 0,
            pitch_spread=own.pitch_spread * free * math.sqrt(share),
            slope=own.slope * free,
            slope_spread=own.slope_spread * free,
            bow=own.bow * sag,
            bow_spread=own.bow_spread * sag,
            margin_wander=own.margin_wander * margin,
            margin_creep=own.margin_creep * margin,
            crowding=own.crowding * share,
            short=own.short * share**2,
            run_on=min(own.run_on, spare),
        )

    @property
    def clear_pitch(self) -> float:
        """At which tails and tall letters do not meet."""
        return self.ruling.ascent + self.ruling.descent + LEADING

    @property
    def own_pitch(self) -> float:
        return self.habits.pitch or self.clear_pitch

    @property
    def pitch_mm(self) -> float:
        return self.page.rule_mm or self.own_pitch * self.page.size_mm * self.page.line_spacing

    @cached_property
    def headroom(self) -> float:
        """Kept clear inside the top and bottom margins, for lines that stray."""
        own = self.habits
        slope = abs(own.slope) + WILDEST * own.slope_spread
        strays = abs(own.bow) * 2 / 3 + WILDEST * (own.bow_spread * 2 / 3 + own.pitch_spread * DROP_PER_PITCH)
        tilt = MOST_TILT_RISE / 2 * bool(own.word_tilt)
        return self.ruling.headroom + (slope and slope * self.width / 2) + strays + tilt

    @property
    def margin(self) -> float:
        """Where a line starts that does not stray."""
        return self.start(Sway(0, 0, 0))

    def start(self, sway: Sway) -> float:
        own = self.habits
        crept = -math.expm1(-sway.depth / CREEP_LINES) - (own.margin_creep < 0)
        return own.margin_wander * (WILDEST + sway.margin) + own.margin_creep * CREEP_LINES * crept

    def stop(self, sway: Sway) -> float:
        """Past here a word is squeezed, or goes on to the next line."""
        return self.room - self.habits.short + sway.stop * (self.habits.short + self.habits.run_on)

    def size(self, sway: Sway, x: float) -> float:
        return math.exp(self.habits.size_spread * sway.size + self.habits.growth * self._along(x))

    def gaps(self, sway: Sway, x: float) -> float:
        """Times each word's own gap."""
        own = self.habits
        return self.page.word_spacing * math.exp(own.gap_spread / 3 * sway.gaps - own.crowding * self._along(x))

    def lie(self, sway: Sway, x: float, length: float, shift: float) -> tuple[float, float]:
        """How far below its row's place a word starts, and its slope. Alignment has moved the row by `shift`."""
        own, length = self.habits, max(length, 1)
        slope, bow = own.slope + own.slope_spread * sway.slope, own.bow + own.bow_spread * sway.bow
        ends = (x, x + length)
        sag = [bow * (1 / 3 - 4 * self._along(at) ** 2) for at in ends]
        wander = [self._wander(sway, at) for at in ends]
        tilt = math.copysign(min(abs(own.word_tilt) * length, MOST_TILT_RISE), own.word_tilt)
        y = own.pitch_spread * DROP_PER_PITCH * sway.drop + sag[0] + wander[0] - tilt / 2
        rise = sag[1] - sag[0] + own.following * (wander[1] - wander[0]) + tilt
        return y + (slope and slope * (x + shift - self.width / 2)), slope + rise / length

    def _wander(self, sway: Sway, x: float) -> float:
        first, second = x / DRIFT_WAVES[0] + sway.first_phase, x / DRIFT_WAVES[1] + sway.second_phase
        return self.ruling.drift * (math.sin(math.tau * first) + math.sin(math.tau * second))

    def _along(self, x: float) -> float:
        """From -0.5 at the left margin to 0.5 at the right."""
        return min(x / self.width, 1) - 0.5


def own_size(size_mm: float, line_mm: float, rule_mm: float | None) -> float:
    """A person's size, or as near as the paper allows: people write smaller on a small card, or between close rules."""
    across = max(line_mm / SHORTEST_LINE, Page.size_mm)
    return round(min(size_mm, across, (rule_mm or math.inf) / CLOSEST_RULES), 2)
