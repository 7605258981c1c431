"""What a merge is to write."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from inkpad.errors import TextError
from inkpad.page.imposing import Imposition
from inkpad.page.templates import Template, envelope_for
from inkpad.userfiles.tables import TableRow
from inkpad.workflows.cards.scribe import texts_by_box
from inkpad.workflows.merge import fields

SENDER = "sender"
ENVELOPE_BOXES = (fields.ADDRESS, SENDER)


@dataclass(frozen=True, eq=False)
class Plan:
    """What to write for every row: on the card, and on its envelope if there is one."""

    templates: tuple[Template, ...]
    texts: tuple[dict[str, str], ...]  # For each template, by box.

    @classmethod
    def of(cls, template: Template, texts: Mapping[str, str] | str, envelope: Template | None = None) -> "Plan":
        """An address or sender goes on an envelope, unless the template has a box for it."""
        named = {template.boxes[0].name: texts} if isinstance(texts, str) else texts
        own = {box.name.casefold() for box in template.boxes}
        outside = {name: text for name, text in named.items() if name.casefold() in set(ENVELOPE_BOXES) - own}
        parts = [(template, {name: text for name, text in named.items() if name not in outside})]
        if envelope or any(outside.values()):
            if not any(text.strip() for name, text in outside.items() if name.casefold() == fields.ADDRESS):
                raise TextError("envelopes need an address, such as {name}, {street} and {town} on three lines")
            parts.append((envelope or envelope_for(template), outside))
        for own_template, _ in parts:
            Imposition.of(own_template)
        by_box = tuple({box.name: text for box, text in texts_by_box(*part)} for part in parts)
        return cls(tuple(template for template, _ in parts), by_box)

    @property
    def all_texts(self) -> list[str]:
        return [text for texts in self.texts for text in texts.values()]

    @cached_property
    def columns(self) -> list[str]:
        return list(fields.fields(self.all_texts))

    def for_row(self, row: TableRow) -> list[dict[str, str]]:
        return [{box: fields.filled(text, row, box) for box, text in texts.items()} for texts in self.texts]

    @property
    def addresses(self) -> list[str]:
        return [text for texts in self.texts for box, text in texts.items() if box.casefold() == fields.ADDRESS]

    def label(self, row: TableRow) -> str:
        """Whose row it is: the first cell that is written."""
        return row.cell(self.columns[0]) if self.columns else ""
