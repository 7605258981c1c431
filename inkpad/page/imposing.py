"""Lays panels on the sheets that go through a printer, so that they read rightly once cut and folded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Self

import numpy as np

from inkpad.errors import SettingError
from inkpad.page.artwork import Artwork
from inkpad.page.printed import Art, Block, Place, Printed, Rule
from inkpad.page.settings import paper_size
from inkpad.page.templates import FOLDS, Panel, Template
from inkpad.page.visible_artwork import shown

MARK_ROOM_MM = 9.0  # Round a grid of cards: a printer's own margin, and some of a mark.
MARK_GAP_MM, MARK_MM = 1.5, 5.0
FLUSH_MM = 1.5  # A card this near the paper's size is not cut out.
RULE_COLOUR, LINE_COLOUR, RULE_MM = "#a9c3de", "#9a9a9a", 0.18
# Side of the sheet, column, row and quarter turns. The second side is as seen after turning it over like a page.
SLOTS: dict[str, dict[Panel, tuple[int, int, int, int]]] = {
    "none": {"front": (0, 0, 0, 0), "back": (1, 0, 0, 0)},
    "side": {"back": (0, 0, 0, 0), "front": (0, 1, 0, 0), "inside-cover": (1, 0, 0, 0), "inside": (1, 1, 0, 0)},
    "top": {"back": (0, 0, 0, 2), "front": (0, 0, 1, 0), "inside": (1, 0, 0, 2), "inside-cover": (1, 0, 1, 2)},
    "quarter": {"inside": (0, 0, 0, 2), "inside-cover": (0, 1, 0, 2), "back": (0, 0, 1, 0), "front": (0, 1, 1, 0)},
}

Writing = Mapping[Panel, Sequence[Block]]  # Of one card, or one page of a letter.


def face(template: Template, panel: Panel, blocks: Iterable[Block], bleed: float = 0.0) -> Printed:
    """One panel, upright. Its background runs on by `bleed` wherever it will be cut."""
    (width, height), things = template.size, list[Block | Art | Rule](blocks)
    if artwork := template.backgrounds.get(panel):
        _, column, row, turns = SLOTS[template.design.fold][panel]
        across, down = FOLDS[template.design.fold]
        cut = np.roll([row == 0, column == across - 1, row == down - 1, column == 0], turns)
        top, right, bottom, left = (cut * bleed).tolist()
        size = width + left + right, height + top + bottom
        things.append(Art(replace(artwork, shape=size[0] / size[1]), *size, Place(-left, -top)))
    for box in template.boxes:
        if box.panel == panel and box.rule and box.draw_rules:
            left, top, length, depth = template.area(box)
            rows = range(1, int(depth / box.rule) + 1)
            things += [Rule(length, Place(left, top + row * box.rule), RULE_COLOUR, RULE_MM) for row in rows]
    for own, left, top, wide, high in template.design.line:
        if own == panel:
            edges = {(wide, Place(left, y)) for y in (top, top + high)} | {
                (high, Place(x, top, 1)) for x in (left, left + wide)
            }
            things += [Rule(length, place, LINE_COLOUR, RULE_MM) for length, place in sorted(edges, key=repr) if length]
    return Printed.of(width, height, things)


def shown_backgrounds(template: Template) -> dict[Panel, Artwork]:
    """With only what is printed of each, for a file that keeps the template."""
    bleed = Imposition.of(template).bleed if template.backgrounds else 0
    placed = {panel: face(template, panel, (), bleed).art[0] for panel in template.backgrounds}
    return {panel: shown(art.artwork, art.width_mm, art.height_mm) for panel, art in placed.items()}


@dataclass(frozen=True)
class Imposition:
    """A grid of unfolded cards in the middle of the paper, which is turned whichever way holds more."""

    template: Template
    paper: tuple[float, float]
    lefts: tuple[float, ...]
    tops: tuple[float, ...]
    bleed: float

    @classmethod
    def of(cls, template: Template) -> Self:
        design, card = template.design, np.multiply(template.size, FOLDS[template.design.fold])
        stock = card if template.precut else np.array(paper_size(design.paper))
        ways = [paper for paper in (stock, stock[::-1]) if (card <= paper + FLUSH_MM).all()]
        if not ways:
            raise SettingError(
                f"{template.name} is {card[0]:g} x {card[1]:g} mm unfolded, which does not fit {design.paper} paper; "
                "choose larger paper, or precut"
            )
        pitch = card + 2 * design.bleed

        def grid(paper: np.ndarray) -> np.ndarray:
            return np.maximum((paper - 2 * MARK_ROOM_MM) // pitch * design.many, 1).astype(int)

        paper = max(ways, key=lambda way: (grid(way).prod(), min((way - card).min(), 2 * MARK_ROOM_MM)))
        corner = (paper - grid(paper) * pitch) / 2 + design.bleed
        lefts, tops = (tuple((corner[i] + pitch[i] * np.arange(grid(paper)[i])).tolist()) for i in range(2))
        return cls(template, tuple(paper.tolist()), lefts, tops, design.bleed * bool((paper - card).max() > FLUSH_MM))

    @property
    def per_sheet(self) -> int:
        return len(self.lefts) * len(self.tops)

    @property
    def sides(self) -> int:
        return 1 + max(SLOTS[self.template.design.fold][panel][0] for panel in self.template.panels)

    def count(self, cards: int) -> int:
        """How many sides so many cards take."""
        return -(-cards // self.per_sheet) * self.sides

    def sheets(self, cards: Iterable[Writing]) -> Iterator[Printed]:
        """Each sheet's first side, then its second if it has one."""
        waiting, (width, height) = iter(cards), self.template.size
        across = FOLDS[self.template.design.fold][0] * width
        while batch := list(islice(waiting, self.per_sheet)):
            sides: list[list[Block | Art | Rule]] = [[*self._marks()], []]
            for card, (top, left) in zip(batch, product(self.tops, self.lefts), strict=False):
                for panel in self.template.panels:
                    side, column, row, turns = SLOTS[self.template.design.fold][panel]
                    x = (self.paper[0] - left - across if side else left) + column * width
                    place = Place.of_box(x, top + row * height, width, height, turns)
                    sides[side] += face(self.template, panel, card.get(panel, ()), self.bleed).at(place)
            for side in range(self.sides):
                yield replace(Printed.of(*self.paper, sides[side]), reverse=bool(side))

    def _marks(self) -> Iterator[Rule]:
        """Outside the grid, so that none is left on a card: solid at each cut, dashed at each fold."""
        if not self.template.design.marks:
            return
        starts, counts, size = (self.lefts, self.tops), FOLDS[self.template.design.fold], self.template.size
        for axis, other in ((0, 1), (1, 0)):
            gap, border = self.bleed + MARK_GAP_MM, starts[other][0]
            if border < gap + MARK_MM / 2:
                continue
            lines = {
                round(start + step * size[axis], 4): 0 < step < counts[axis]
                for start in starts[axis]
                for step in range(counts[axis] + 1)
            }
            for (at, folds), tip in product(lines.items(), (border - gap - MARK_MM, self.paper[other] - border + gap)):
                if FLUSH_MM < at < self.paper[axis] - FLUSH_MM:
                    for part in (0, 0.4, 0.8) if folds else (0,):
                        along = tip + part * MARK_MM
                        place = Place(along, at) if axis else Place(at, along, 1)
                        yield Rule(MARK_MM / (5 if folds else 1), place)
