"""vCard files, as phones and address books export them: a row for each contact."""

import re
from collections.abc import Iterator
from typing import Any

from inkpad.userfiles.sheets import Sheet, SheetRow, filled

NAME_PARTS = {"Title": "prefix", "First name": "given", "Last name": "family"}
ADDRESS_PARTS = {
    "Flat": "extended",
    "Street": "street",
    "Town": "city",
    "Region": "region",
    "Postcode": "code",
    "Country": "country",
}
OTHERS = {"Nickname": "nickname", "Company": "org", "Phone": "tel", "Email": "email"}
COLUMNS = ["Name", *NAME_PARTS, *ADDRESS_PARTS, *OTHERS]
_PICTURE = re.compile(r"^(?:PHOTO|LOGO)\b.*\n(?:[ \t].*\n|[A-Za-z0-9+/=]*\r?\n)*", re.MULTILINE)  # Slow to parse.


def contact_sheet(text: str) -> Sheet:
    """Its rows are numbered from 1, in the file's order."""
    return Sheet("", filled(_rows(_PICTURE.sub("", text))))


def _rows(text: str) -> Iterator[SheetRow]:
    import vobject

    yield SheetRow(0, COLUMNS)
    for number, card in enumerate(vobject.readComponents(text, allowQP=True), 1):
        addresses = _best_addresses(card.contents.get("adr", []))
        names = [_joined(getattr(card.getChildValue("n"), part, ""), " ") for part in NAME_PARTS.values()]
        address = dict.fromkeys(ADDRESS_PARTS, "")
        if addresses:
            address = {column: _joined(getattr(addresses[0], part)) for column, part in ADDRESS_PARTS.items()}
            address["Street"] = _joined([_joined(addresses[0].box), address["Street"]], "\n")
        others = [_joined(card.getChildValue(field, "")) for field in OTHERS.values()]
        name = _joined(card.getChildValue("fn", "")) or _joined(names[1:], " ")
        doubt = f"is the first of {len(addresses)} addresses that this contact has"
        doubts = {COLUMNS.index("Street"): doubt} if addresses[1:] else {}
        yield SheetRow(number, [name, *names, *address.values(), *others], doubts=doubts)


def _best_addresses(lines: list[Any]) -> list[Any]:
    """A card goes to the home, and of several homes to the preferred."""

    def rank(line: Any) -> tuple[bool, bool]:
        labels = " ".join([*line.params, *line.params.get("TYPE", []), *line.singletonparams]).upper()
        return "HOME" in labels, "PREF" in labels

    given = {str(line.value): line for line in sorted(lines, key=rank) if str(line.value).strip(" ,\n")}.values()
    return [line.value for line in given if rank(line) == max(map(rank, given))]


def _joined(value: str | list[str] | None, between: str = ", ") -> str:
    """An unescaped comma makes a list of a value."""
    return between.join(filter(None, map(str.strip, [value] if isinstance(value, str) else value or [])))
