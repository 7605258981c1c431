"""Layout by cutting pieces off a rectangle."""

from dataclasses import dataclass

from inkpad.app.kit.theme import CONTROL, GAP


@dataclass
class Box:
    """The `cut_` methods return a strip, and leave the rest of the box."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def cut_top(self, height: float = CONTROL, gap: float = GAP) -> "Box":
        strip = Box(self.x, self.y, self.width, height)
        self.y, self.height = self.y + height + gap, max(0, self.height - height - gap)
        return strip

    def cut_bottom(self, height: float = CONTROL, gap: float = GAP) -> "Box":
        strip = Box(self.x, self.bottom - height, self.width, height)
        self.height = max(0, self.height - height - gap)
        return strip

    def cut_left(self, width: float, gap: float = GAP) -> "Box":
        strip = Box(self.x, self.y, width, self.height)
        self.x, self.width = self.x + width + gap, max(0, self.width - width - gap)
        return strip

    def cut_right(self, width: float, gap: float = GAP) -> "Box":
        strip = Box(self.right - width, self.y, width, self.height)
        self.width = max(0, self.width - width - gap)
        return strip

    def inset(self, x: float, y: float | None = None) -> "Box":
        y = x if y is None else y
        return Box(self.x + x, self.y + y, max(0, self.width - 2 * x), max(0, self.height - 2 * y))

    def middle(self, width: float, height: float | None = None) -> "Box":
        """At most this large, and centred."""
        return self.inset(max(0, self.width - width) / 2, max(0, self.height - (height or self.height)) / 2)

    def fitting(self, width: float, height: float) -> "Box":
        """The largest centred box of these proportions."""
        scale = min(self.width / width, self.height / height)
        return self.middle(width * scale, height * scale)

    def columns(self, *shares: float, gap: float = GAP) -> list["Box"]:
        rest, unit = self.inset(0), (self.width - gap * (len(shares) - 1)) / sum(shares)
        return [rest.cut_left(unit * share, gap) for share in shares]

    def rows(self, count: int, gap: float = GAP) -> list["Box"]:
        rest = self.inset(0)
        return [rest.cut_top((self.height + gap) / count - gap, gap) for _ in range(count)]

    def grid(self, columns: int, rows: int, gap: float = GAP) -> list["Box"]:
        return [cell for row in self.rows(rows, gap) for cell in row.columns(*[1] * columns, gap=gap)]
