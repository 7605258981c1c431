"""The sizes of paper that a printer takes, and which of them a page goes on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from inkpad.errors import NoSuchPaperError, SettingError
from inkpad.page.settings import UNITS_MM

SAME_SIZE_MM = 1.0  # Drivers round sizes to whole points.
_MEDIA_NAME = re.compile(r"(.+)_([\d.]+)x([\d.]+)(mm|in)")  # PWG 5101.1: iso_a4_210x297mm.

Size = tuple[float, float]  # In mm, held tall.


@dataclass(frozen=True)
class Stock:
    media: str  # What to ask the printer for.
    size: Size

    def holds(self, page: Size) -> bool:
        return all(side <= own + SAME_SIZE_MM for side, own in zip(page, self.size, strict=True))

    def is_size(self, page: Size) -> bool:
        return all(abs(side - own) <= SAME_SIZE_MM for side, own in zip(page, self.size, strict=True))


@dataclass(frozen=True)
class Papers:
    named: tuple[Stock, ...]
    usual: Stock | None
    custom: tuple[Stock, Stock] | None  # The least and the most, if it takes any size between.

    @classmethod
    def of(cls, supported: Iterable[str], default: str) -> Self:
        """From IPP's `media-supported` and `media-default`."""
        sizes = [stock for media in supported if (stock := _stock(media))]
        least, most = ([own for own in sizes if own.media.startswith(f"custom_{end}_")] for end in ("min", "max"))
        named = tuple(own for own in sizes if own not in least + most)
        return cls(named, _stock(default), (least[0], most[0]) if least and most else None)

    def of_size(self, size: Size) -> Stock | None:
        """A printer that lists no sizes, as a raw queue does, is taken to have them all."""
        if found := next((own for own in self.named if own.is_size(size)), None):
            return found
        wanted = Stock("Custom.{:.1f}x{:.1f}mm".format(*size), size)
        within = self.custom and wanted.holds(self.custom[0].size) and self.custom[1].holds(size)
        return wanted if within or not (self.named or self.custom) else None

    def for_page(self, page: Size, paper: Size | None = None) -> Stock:
        """`paper` if given; else the page's own size; else the usual paper, to be cut out.

        Asked for a size that it lacks, a printer would silently use another, and put the page in the wrong place.
        """
        if not (stock := self.of_size(paper or page) or (None if paper else self.usual)) or not stock.holds(page):
            if paper and stock:
                raise SettingError("a page is larger than {:.0f} x {:.0f} mm; choose larger paper".format(*paper))
            usual = "; its usual paper is {:.0f} x {:.0f} mm".format(*self.usual.size) if self.usual else ""
            raise NoSuchPaperError("the printer has no paper of {:.0f} x {:.0f} mm".format(*paper or page) + usual)
        return stock


def _stock(media: str) -> Stock | None:
    if not (found := _MEDIA_NAME.fullmatch(media)):
        return None
    return Stock(media, (float(found[2]) * UNITS_MM[found[4]], float(found[3]) * UNITS_MM[found[4]]))
