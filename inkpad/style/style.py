"""A style: all that the generator needs to write in one hand."""

from dataclasses import astuple, dataclass, field, fields
from functools import cached_property
from itertools import compress

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Shapes, Strokes
from inkpad.glyphs.tails import flourishes
from inkpad.ink import geometry
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Array
from inkpad.page.habits import USUAL_PAGE, PageHabits
from inkpad.style.habits import Habits
from inkpad.text import alphabet
from inkpad.text.marks import MARKS

HEADING_POINTS = 3  # At each end of a glyph, over which its direction is taken.
# Log odds, for choosing one template to follow another.
BROKEN_JOIN = 2.2  # For each tail that meets nothing.
# A stock capital that loses its join is malformed. So is a bowl that its entry crosses, and a tall loose tail.
LOOSE_CAPITAL, LOOSE_BOWL, LOOSE_HEIGHT_COST, LOOSE_HEIGHT = 5.0, 1.5, 6.0, 0.55
STROKES = alphabet.token_mask("I1")
BOWLS, LEAVES_HIGH = alphabet.token_mask("acdgoq"), alphabet.token_mask("bfortvw")
FLOURISH_COST, PLAIN_END = 4.0, 0.45  # For each x-height of a word's first or last stroke beyond the second.
OVERSIZE_COST, SHORT_TOP = 10.0, 1.2  # Likewise for a first letter's height: within a word it would be a capital.
BARE_WIDTH = 0.28  # A stroke narrower than this for its height has no serif, flag or loop.
NO_RUN = -9
LEAST_QUALITY = -4.5  # Log odds. A worse glyph is written only beside the neighbours that it had.


@dataclass(frozen=True, eq=False)
class Templates(Shapes):
    """The glyphs that the generator starts from, sorted by token: the writer's own, stand-ins, then signs."""

    own: Array
    before: Array  # The neighbours that an own glyph was written between; -1 for an allograph.
    after: Array
    likelihood: Array  # Log odds that the writer would use it.
    blockiness: Array  # Log odds added in a word of capitals, where looped forms look wrong.
    quality: Array  # Log odds: 0 for a whole, well-cut letter; below that for worse.
    plainness: Array  # Likewise, how much harder it is to read for being the writer's own unusual form.
    code: Array  # For the token `OTHER`, the character's code point.
    drawing: Array  # For a taught character outside the alphabet, which of `Style.drawings` it outlines; else -1.
    inking: Array  # As for `Glyphs`.
    serial: Array  # One more than that of the glyph that it was written straight after, in one word; or `NO_RUN`.
    regained_before: Array  # The quality that it regains beside that glyph, where the cut between them cannot show.
    regained_after: Array
    gap_before: Array  # The room that the writer left beside it within its word; NaN where there was none.
    gap_after: Array

    @property
    def sound(self) -> Array:
        """Whether each is the writer's own, and fit to stand beside any neighbour."""
        return self.own & (self.quality > LEAST_QUALITY)

    @classmethod
    def of(cls, shapes: Shapes, **columns: ArrayLike) -> "Templates":
        """Plain stand-ins, but for the columns given. One value fills a column."""
        plain = {"own": False, "before": -1, "after": -1, "likelihood": 0.0, "blockiness": 0.0, "quality": 0.0}
        plain |= {"serial": NO_RUN, "regained_before": 0.0, "regained_after": 0.0}
        plain |= {"plainness": 0.0, "gap_before": np.nan, "gap_after": np.nan}
        filled = plain | {"code": 0, "drawing": -1} | columns
        inking = np.asarray(filled.pop("inking", np.zeros(shapes.points.shape)), np.float16)
        whole = {name: np.full(len(shapes), own) for name, own in filled.items()}
        return cls(**vars(Shapes.join([shapes])), **whole, inking=inking)


@dataclass(frozen=True, eq=False)
class Style:
    writer: Array  # (DSD size,) the writer vector w
    writer_character: Array  # (TOKENS, DSD size) C_c w for every character
    templates: Templates
    habits: Habits
    strokes: Strokes  # Of the person's own accents and taught characters.
    dynamics: Dynamics = field(default_factory=Dynamics)
    page: PageHabits = USUAL_PAGE

    def candidates(self, letters: str) -> Array:
        """(letters, most) rows of `templates` that can write each letter, padded with -1."""
        tokens = alphabet.tokens(letters)
        rows = self._rows_by_token[tokens]
        for index in np.flatnonzero(tokens == alphabet.OTHER):
            own = self._rows_by_code.get(letters[index], [])
            rows[index, : len(own)] = own
        return rows

    @cached_property
    def _rows_by_token(self) -> Array:
        token = self.templates.token[self.templates.token < alphabet.OTHER]
        counts = np.bincount(token, minlength=alphabet.TOKENS)
        table = np.full((alphabet.TOKENS, max([counts.max(), *map(len, self._rows_by_code.values())])), -1)
        table[token, geometry.positions_within(counts)] = np.arange(len(token))
        return table

    @cached_property
    def _rows_by_code(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row in np.flatnonzero(self.templates.token == alphabet.OTHER).tolist():
            rows.setdefault(chr(self.templates.code[row]), []).append(row)
        return rows

    @cached_property
    def drawings(self) -> list[Array]:
        """(strokes, POINTS, 2) of each own accent and taught character."""
        return np.split(self.strokes.points, np.flatnonzero(self.strokes.first))[1:]

    @property
    def drawn(self) -> str:
        """What each of `drawings` is of."""
        return "".join(map(chr, self.strokes.code[self.strokes.first]))

    @cached_property
    def accents(self) -> dict[str, list[Array]]:
        """The person's own drawings of each mark."""
        found: dict[str, list[Array]] = {}
        for mark, drawing in zip(self.drawn, self.drawings, strict=True):
            found.setdefault(mark, []).append(drawing)
        return {mark: own for mark, own in found.items() if mark in MARKS}

    @cached_property
    def taught(self) -> str:
        """The characters outside the alphabet that are written from the person's own samples."""
        return "".join(map(chr, np.unique(self.templates.code[self.templates.drawing >= 0])))

    @cached_property
    def luck(self) -> int:
        """Mixed into every key, so that two hands do not make the same choices with one seed. It changes seldom."""
        return int(np.packbits(np.diff(self.writer[:9]) > 0)[0])

    @cached_property
    def shapes(self) -> Array:
        """The templates, encoded."""
        return codec.encode(self.templates.points, self.templates.pieces)

    @cached_property
    def loose_costs(self) -> tuple[Array, Array]:
        """(templates,) twice: the cost of leaving its entry joined to nothing, and its exit."""
        own = self.templates
        cost = BROKEN_JOIN + LOOSE_CAPITAL * ~(alphabet.LOWER_CASE[own.token] | own.own)
        tall = (
            np.maximum(own.points[np.arange(len(own)), own.exit_point, 1] - LOOSE_HEIGHT, 0)
            * (alphabet.LOWER_CASE & ~LEAVES_HIGH)[own.token]
        )
        entry, leaving = (
            cost + LOOSE_BOWL * BOWLS[own.token],
            cost + LOOSE_HEIGHT_COST * tall,
        )
        return (entry * own.joined_in).astype(np.float32), (leaving * own.joined_out).astype(np.float32)

    @cached_property
    def ends(self) -> tuple[Array, Array]:
        """(templates, 3) twice: the height and the unit heading of its entry, and of its exit."""
        points, rows, last = self.templates.points, np.arange(len(self.templates)), self.templates.exit_point
        entering = points[:, HEADING_POINTS] - points[:, 0]
        leaving = points[rows, last] - points[rows, last - HEADING_POINTS]
        entry, leave = (step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-6) for step in (entering, leaving))
        return np.column_stack([points[:, 0, 1], entry]), np.column_stack([points[rows, last, 1], leave])

    @cached_property
    def in_run(self) -> tuple[Array, Array]:
        """(templates,) twice: whether the glyph that was written before it is a template too, and the one after."""
        serial = self.templates.serial
        return np.isin(serial - 1, serial), np.isin(serial + 1, serial)

    @cached_property
    def flourish_costs(self) -> tuple[Array, Array]:
        """(templates,) twice: the cost of a neighbour before it and after it, where a long stroke would part them."""
        own = self.templates
        lead_in, lead_out = (
            FLOURISH_COST
            * np.maximum(length - PLAIN_END, 0)
            * (alphabet.LOWER_CASE[own.token] & (beside == alphabet.EDGE))
            for length, beside in zip(flourishes(own), (own.before, own.after), strict=True)
        )
        oversize = np.maximum(own.points[..., 1].max(1) - SHORT_TOP, 0) * alphabet.SHORT[own.token]
        return lead_in + OVERSIZE_COST * oversize * (own.before == alphabet.EDGE), lead_out

    @cached_property
    def bare(self) -> Array:
        """(templates,) whether each lacks the strokes that tell I, l and 1 apart. A looped I is a d or a J to many."""
        own = self.templates
        width, height = np.ptp(own.points, axis=1).T
        serifed = (width > BARE_WIDTH * height) & (own.pieces >= 3) & ~own.joined_out
        return STROKES[own.token] & ~np.where(alphabet.CAPITALS[own.token], serifed, ~own.own & (own.pieces == 2))

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far this hand's letters usually go above the baseline, and below it, in x-heights."""
        y = self.templates.points[..., 1]
        tall, deep = (alphabet.token_mask(letters)[self.templates.token] for letters in ("bdhklABDEHMT", "gjpqy"))
        tops, bottoms = np.append(y[tall].max(1), 2), np.append(-y[deep].min(1), 1)
        return float(np.percentile(tops, 85)), float(np.percentile(bottoms, 85))

    @cached_property
    def shown(self) -> Array:
        """(TOKENS,) whether the person has a sound glyph of each."""
        return np.isin(np.arange(alphabet.TOKENS), self.templates.token[self.templates.sound])

    @property
    def seen(self) -> str:
        """The characters that are written from the person's own glyphs."""
        written = alphabet.CHARACTERS.upper() if self.habits.in_capitals else alphabet.CHARACTERS
        return "".join(compress(alphabet.CHARACTERS, self.shown[alphabet.tokens(written)])) + self.taught

    def arrays(self) -> dict[str, Array]:
        vectors = {"writer": self.writer, "writer_character": self.writer_character}
        strokes = {f"strokes.{name}": column for name, column in vars(self.strokes).items()}
        dynamics = {"dynamics": np.frombuffer(msgspec.json.encode(self.dynamics), np.uint8)}
        habits = {"habits": np.array(astuple(self.habits)), "page": np.array(astuple(self.page))}
        return vars(self.templates) | vectors | strokes | dynamics | habits

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Style":
        templates = Templates(**{column.name: arrays[column.name] for column in fields(Templates)})
        strokes = Strokes(**{column.name: arrays[f"strokes.{column.name}"] for column in fields(Strokes)})
        habits = Habits(*arrays["habits"].tolist())
        dynamics = msgspec.json.decode(arrays["dynamics"].tobytes(), type=Dynamics)
        page = PageHabits(*arrays["page"].tolist())
        return cls(arrays["writer"], arrays["writer_character"], templates, habits, strokes, dynamics, page)
