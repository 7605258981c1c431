"""Which target the keyboard is on, and how that moves."""

from collections.abc import Sequence

from inkpad.app.kit.ui import Target, takes_presses

SIDEWAYS_COST = 3.0  # An arrow prefers what lies straight ahead to what is nearer but off to one side.


class Focus:
    def __init__(self) -> None:
        self.key = ""
        self._index = 0

    def among(self, targets: Sequence[Target]) -> Target | None:
        """If its target has gone, focus passes to the one that took its place."""
        if not (self.key and (reachable := _reachable(targets))):
            return None
        self._index = next(
            (index for index, target in enumerate(reachable) if target.key == self.key),
            min(self._index, len(reachable) - 1),
        )
        self.key = reachable[self._index].key
        return reachable[self._index]

    def step(self, targets: Sequence[Target], step: int) -> None:
        if reachable := _reachable(targets):
            index = self._index + step if self.among(targets) else min(step, 0)
            self.key = reachable[index % len(reachable)].key

    def towards(self, targets: Sequence[Target], x: int, y: int) -> None:
        if not (here := self.among(targets)):
            return self.step(targets, 1)
        costs = {}
        for target in _reachable(targets):
            a, b = here.box, target.box
            across = max(b.x - a.right, a.x - b.right, 0), max(b.y - a.bottom, a.y - b.bottom, 0)
            dx, dy = (far - near for far, near in zip(b.centre, a.centre, strict=True))
            if dx * x + dy * y > 0 and across[abs(y)] > 0:
                costs[target.key] = across[abs(y)] + SIDEWAYS_COST * across[abs(x)] + abs(dx * y + dy * x) / 100
        self.key = min(costs, key=costs.__getitem__, default=self.key)


def _reachable(targets: Sequence[Target]) -> list[Target]:
    """Someone with a keyboard has no use for the one on screen."""
    return [target for target in targets if takes_presses(target) and not target.on_keyboard]
