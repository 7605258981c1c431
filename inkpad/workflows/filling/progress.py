"""A form that is being filled in, a blank at a time."""

from dataclasses import replace

import msgspec

from inkpad.errors import InkpadError
from inkpad.hand.hand import Hand
from inkpad.page.printed import Block
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.filling.blanks import YES, Blank, Spot
from inkpad.workflows.filling.filling import Filled, filled
from inkpad.workflows.filling.forms import search, with_blanks
from inkpad.workflows.filling.kept import KeptForm
from inkpad.workflows.filling.writing import Clerk, Written


class Progress:
    def __init__(self, kept: KeptForm, hand: Hand) -> None:
        self.kept = kept
        self.use(hand)

    def change_hand(self, hand: Hand) -> None:
        self.kept = replace(self.kept, hand=hand.name)
        self.use(hand)

    def use(self, hand: Hand) -> None:
        self.hand, self._clerk = hand, Clerk(Scribe(hand), self.kept.seed)
        self._written: dict[str, tuple[str, Written, InkpadError | None]] = {}  # By blank, with the answer.

    @property
    def blanks(self) -> tuple[Blank, ...]:
        return self.kept.form.blanks

    @property
    def blank(self) -> Blank:
        return self.blanks[self.kept.at]

    def go_to(self, index: int) -> None:
        self.kept = replace(self.kept, at=index)

    def answer(self, blank: Blank) -> str:
        return self.kept.answers.get(blank.name, "")

    def give(self, blank: Blank, answer: str) -> None:
        if answer != self.answer(blank):
            self.kept = replace(self.kept, answers=self.kept.answers | {blank.name: answer}, hand=self.hand.name)

    def written(self, blank: Blank) -> tuple[Written, InkpadError | None]:
        """An answer that cannot be written keeps its last good ink, and has the reason."""
        before, ink, problem = self._written.get(blank.name, ("", (), None))
        if (answer := self.answer(blank)) != before:
            try:
                ink, problem = self._clerk.write(blank, answer), None
            except InkpadError as error:
                problem = type(error)(str(error).replace(repr(blank.name), "this place"))
            self._written[blank.name] = answer, ink, problem
        return ink, problem

    def blocks(self, page: int) -> list[Block]:
        near = (blank for blank in self.blanks if any(spot.page == page for spot in blank.spots))
        return [block for blank in near for own, block in self.written(blank)[0] if own == page]

    def replaced(self, page: int) -> list[Spot]:
        """Where the PDF's own answers make way for these."""
        changed = (blank for blank in self.blanks if blank.value and self.answer(blank).strip())
        return [spot for blank in changed for spot in blank.spots if spot.page == page]

    def first_problem(self) -> int | None:
        return next((index for index, blank in enumerate(self.blanks) if self.written(blank)[1]), None)

    def add(self, blank: Blank) -> int:
        """Returns its place among the blanks. A tick is given its answer, since that is why it was added."""
        before = set(self.blanks)
        self.kept = replace(self.kept, form=with_blanks(self.kept.form, [blank]))
        index = next(index for index, own in enumerate(self.blanks) if own not in before)
        self.give(self.blanks[index], YES if blank.kind == "tick" else "")
        return index

    def turn(self, page: int) -> None:
        """A quarter turn, for a page that was photographed on its side. Its blanks are found afresh."""
        form = replace(self.kept.form, blanks=tuple(own for own in self.blanks if own.page != page))
        leaf = msgspec.structs.replace(form.leaves[page], turns=(form.leaves[page].turns + 1) % 4)
        form = replace(form, leaves=(*form.leaves[:page], leaf, *form.leaves[page + 1 :]))
        self.kept = replace(self.kept, form=with_blanks(form, search(form.content, leaf)), at=0)

    def can_turn(self, page: int) -> bool:
        return not any(own.is_field or (own.page == page and self.answer(own)) for own in self.blanks)

    def filled(self) -> Filled:
        return filled(self.kept.form, self._clerk, self.kept.answers)
