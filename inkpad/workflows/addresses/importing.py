"""Finds the names and addresses in a list, whatever its columns are called. A doubt is told, and never mended."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from inkpad.errors import FileError, TextError
from inkpad.page.templates import load_template
from inkpad.storage.files import PathLike
from inkpad.userfiles.tables import Table, TableRow, column_key, read_table
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.doubts import Doubter
from inkpad.workflows.merge.plans import Plan

# What a column is, by its `column_key`.
NAME_PARTS = {
    "name": r"(full|display|contact|guest)?names?|guests?|recipient|addressee|who|to|nom|nombre|nome|naam",
    "title": r"title|(name)?prefix|anrede",
    "first": r"(first|given|fore|christian)(names?)?|vorname|pr[eé]nom|voornaam",
    "last": r"(last|family|sur)(name)?|nachname|nomdefamille|apellidos?|cognome|achternaam",
}
ADDRESS_PARTS = {
    "formatted": r"formatted",
    "flat": r"flat|apt|apartment|unit|suite|floor|building|house(name)?|extended(address)?|careof|co",
    "number": r"(house|street)(number|no)|hausnummer|huisnummer",
    "street": r"((street)?addr(ess)?(line)?|street|line|road)\d?|(address)?pobox|strasse|adres(se)?|rue|straat"
    r"|direcci[oó]n|indirizzo",
    "village": r"village|locality|district",
    "town": r"(post)?town(city)?|city(town)?|suburb|(wohn)?ort|stadt|ville|ciudad|citt[aà]|(woon)?plaats",
    "region": r"(county|state|province|region)(province|region)?",
    "postcode": r"(zip|postal|post|zippostal)(code)?|plz|postleitzahl|codepostal|c[oó]digopostal|cap|eircode",
    "country": r"country(region)?|land|pays|pa[ií]s",
    "label": r"label|type",
}
_WHICH_ADDRESS = r"(?P<which>|home|business|work|other|mailing|postal|full|address\d)"
_USUAL_COLUMNS = (
    "name",
    "firstname",
    "lastname",
    "surname",
    "nom",
    "nombre",
    "nome",
    "naam",
)  # They help to find the header.
_CODE_FIRST = re.compile(  # Countries where the postcode stands before the town.
    r"(?i)germany|deutschland|france|spain|españa|ital(y|ia)|(the )?netherlands|nederland|belgi(um|ë|que)|austria"
    r"|österreich|switzerland|schweiz|suisse|portugal|poland|polska|sweden|sverige|norway|norge|d[ea]nmark|finland|suomi"
)
_CODE_AFTER_STATE = re.compile(r"\d{4,5}(-\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d")  # The United States, Australia, Canada.
_NEXT_LINE = re.compile(r"(?<!^\d)(?<!^\d\d)(?<!^\d\d\d), +(?![A-Z]{2,3} \w*\d|\d+\w?(?:,|$))")
MOST_NAMED = 8

Columns = dict[str, list[str]]  # The keys of the columns that hold each part.


class Entry(NamedTuple):
    row: int
    name: str
    first_name: str
    address: str
    doubt: str


def read_entries(path: PathLike, encoding: str | None, sheet: str | None) -> tuple[list[Entry], list[str]]:
    """Those who have a name and an address, and what was left out."""
    table = read_table(path, _USUAL_COLUMNS, encoding=encoding, sheet=sheet)
    names, addresses = _columns(table)
    if not names.keys() - {"title"} or not addresses:
        lacking = "a name, such as Name or Surname" if addresses else "an address, such as Address, or Street and Town"
        raise FileError(f"{table.name} has no column for {lacking}; its columns are {', '.join(table.columns[:20])}")
    chosen = [_plain_row(row, names, addresses) for row in table.rows]
    rows = [(row, own) for row, own in chosen if row.cell("name") and any(map(row.cell, own))]
    parts = ["name", *(part for part in ADDRESS_PARTS if any(part in own for _, own in rows))]
    plan = Plan.of(load_template("envelope-c6"), "\n".join(map(fields.field_for, parts)))
    titles = dict.fromkeys([*parts, *(key for row, _ in rows for key in row.cells)])
    doubter = Doubter(plan, Table(table.name, tuple(titles), tuple(row for row, _ in rows)))
    entries = []
    for row, own in rows:
        address = _address(row, own)
        doubts = [*doubter.doubts(row), *_faults(plan, row)] or ["it has only one line"] * ("\n" not in address)
        entries.append(Entry(row.number, row.cell("name"), row.cell("first"), address, "; ".join(doubts[:3])))
    return entries, list(_left_out(table, names, addresses, {entry.row for entry in entries}))


def _columns(table: Table) -> tuple[Columns, dict[str, Columns]]:
    """Those of the name, and those of each address that a person may have."""
    names: Columns = {}
    addresses = defaultdict[str, Columns](dict)
    for key in dict.fromkeys(map(column_key, table.columns)):
        for part in (part for part, pattern in NAME_PARTS.items() if re.fullmatch(pattern, key)):
            names.setdefault(part, [key])
        for part, pattern in ADDRESS_PARTS.items():
            if found := re.fullmatch(f"{_WHICH_ADDRESS}(?:{pattern})", key):
                which = found["which"] if found["which"] not in ("mailing", "postal", "full") else ""
                addresses[which].setdefault(part, []).append(key)
                break
    if "name" in names and ("first" in names) != ("last" in names):
        other = names.get("first") or names["last"]
        whole = sum(row.cell(other[0]).casefold() in row.cell(names["name"][0]).casefold() for row in table.rows)
        if 2 * whole < len(table.rows) and ("last" in names or other[0] not in ("firstname", "first")):
            names["last" if "first" in names else "first"] = names.pop("name")  # "Name, Surname", or "Nom, Prénom".
    located = {which: own for which, own in addresses.items() if {"street", "formatted"} & own.keys()}
    if len(located) == 1:  # "Home address, Town, Postcode".
        [(which, own)] = located.items()
        located[which] = own | {part: keys for part, keys in addresses[""].items() if part not in own}
    return names, located


def _name(row: TableRow, names: Columns) -> str:
    cells = {part: row.cell(keys[0]) for part, keys in names.items()}
    return cells.get("name") or " ".join(filter(None, (cells.get(part) for part in ("title", "first", "last"))))


def _plain_row(row: TableRow, names: Columns, addresses: dict[str, Columns]) -> tuple[TableRow, list[str]]:
    """With a cell for each part of their best address, and those parts in the order of the file's columns."""

    def text(keys: list[str]) -> str:
        return "\n".join(filter(None, map(row.cell, keys)))

    def is_home(which: str) -> bool:
        return "home" in which + text(addresses[which].get("label", [])).casefold()

    given = [which for which, own in addresses.items() if any(text(own[part]) for part in own if part != "label")]
    best = list(filter(is_home, given)) or given
    columns = {part: keys for part, keys in addresses[best[0]].items() if part != "label"} if best else {}
    taken = {key for own in (names, *addresses.values()) for keys in own.values() for key in keys}
    cells = {key: cell for key, cell in row.cells.items() if key not in taken}
    cells |= {part: text(keys) for part, keys in columns.items()}
    cells |= {"name": _name(row, names), "first": text(names.get("first", []))}
    sources = columns | {"name": [keys[0] for keys in names.values()]}
    doubts = {part: row.doubts[key] for part, keys in sources.items() for key in keys if key in row.doubts}
    if best[1:]:
        doubts["name"] = f"has {len(best)} addresses, of which this is the first"
    if not cells.get("formatted"):
        columns.pop("formatted", None)
    return replace(row, cells=cells, doubts=doubts), list(columns)


def _address(row: TableRow, parts: list[str]) -> str:
    """A postcode has a line of its own, unless the list shows that it belongs beside the town."""

    def in_file_order(*wanted: str) -> list[str]:
        return [part for part in parts if part in wanted]

    street = " ".join(filter(None, map(row.cell, in_file_order("number", "street"))))
    town, region, code, country = map(row.cell, ("town", "region", "postcode", "country"))
    place = [town, region, code]
    if _CODE_FIRST.fullmatch(country) or (in_file_order("town", "postcode")[:1] == ["postcode"] and code.isdecimal()):
        place = [f"{code} {town}", region]
    elif town and region and _CODE_AFTER_STATE.fullmatch(code):
        place = [f"{town}, {region} {code}"]
    lines = [row.cell("flat"), street, row.cell("village"), *place, country]
    whole = row.cell("formatted") or "\n".join(filter(None, map(str.strip, lines)))
    return whole if "\n" in whole else _NEXT_LINE.sub("\n", whole)


def _faults(plan: Plan, row: TableRow) -> Iterator[str]:
    try:
        plan.for_row(row)
    except TextError as error:
        yield str(error)


def _left_out(table: Table, names: Columns, addresses: dict[str, Columns], taken: set[int]) -> Iterator[str]:
    others = [row for row in table.rows if row.number not in taken]
    groups = {
        "with no address": [row for row in others if _name(row, names)],
        "with no name": [row for row in others if not _name(row, names)],
        "hidden or filtered out": list(table.hidden),
        "above the column names": list(table.above),
    }
    for why, rows in groups.items():
        named = [" ".join(_name(row, names).split())[:40] or f"row {row.number}" for row in rows[:MOST_NAMED]]
        if named:
            yield f"{len(rows):,} {why}: {', '.join(named)}{' and more' * (len(rows) > MOST_NAMED)}"
    used, keys = {key for own in addresses.values() for keys in own.values() for key in keys}, table.columns
    among = [at for at, column in enumerate(keys) if column_key(column) in used] if len(addresses) == 1 else [0]
    used |= {keys[0] for keys in names.values()}
    for column in (own for own in keys[min(among) : max(among)] if column_key(own) not in used):
        yield f"the column {column!r}, which is not known as a part of an address"
    yield from (f"the sheet {sheet!r}" for sheet in table.other_sheets)
