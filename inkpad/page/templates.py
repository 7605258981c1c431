"""Templates: the panels of a card, letter or envelope, and the boxes on them. Lengths are in millimetres."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from inkpad.errors import FileError, NoSuchTemplateError, SettingError
from inkpad.page.artwork import Artwork
from inkpad.page.settings import Align, paper_size
from inkpad.storage import files
from inkpad.userfiles.encodings import decode

FORMAT = 1
BUILT_IN = Path(__file__).with_name("stationery")
PRECUT = "precut"
PICTURE_MM = 148.0  # The long side of a picture that is given no size.
LEGIBLE_MM = 1.5  # The x-height of 9-point type; handwriting below it is hard to read.
ENVELOPE_ROOM_MM = (5.0, 3.0)
LEAST_BOX_MM = 2.0
FOLDS = {"none": (1, 1), "side": (2, 1), "top": (1, 2), "quarter": (2, 2)}  # Panels across and down, unfolded.

Panel = Literal["front", "inside-cover", "inside", "back"]
Length = Annotated[float, Meta(ge=0, le=2000)]
Margin = Length | Annotated[str, Meta(pattern=r"^\d{1,2}(\.\d+)?%$")]
Size = Annotated[float, Meta(ge=0.5, le=100)]


class Box(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^[\w-]{1,40}$")]
    panel: Panel = "front"
    margin: tuple[Margin, Margin, Margin, Margin] = ("10%", "10%", "10%", "10%")  # Top, right, bottom, left.
    at: tuple[Length, Length, Length, Length] | None = None  # Left, top, width, height, in place of `margin`.
    text: str = ""  # Written unless another text is given.
    example: str = ""  # Shown in thumbnails only.
    size: Size | None = None  # With none, the hand's own.
    least_size: Size = LEGIBLE_MM
    line_spacing: Annotated[float, Meta(ge=0.5, le=5)] = 1.0
    align: Align = "left"
    valign: Literal["top", "middle", "bottom"] = "top"
    wrap: bool = True  # If not, a line is broken only to spare the text from being very small.
    spill: Length = 0.0  # Room to its left that long lines may take, if it does not wrap.
    flow: bool = False  # Long text goes on to more pages instead of shrinking.
    rule: Annotated[float, Meta(ge=2, le=200)] | None = None  # The distance between rules.
    draw_rules: bool = True


class Background(Struct, frozen=True, forbid_unknown_fields=True):
    file: str
    page: Annotated[int, Meta(ge=1)] = 1


class Design(Struct, frozen=True, forbid_unknown_fields=True):
    """What a template's file says."""

    format: int
    title: str
    box: Annotated[tuple[Box, ...], Meta(min_length=1, max_length=200)]
    size: str | None = None  # Of one panel. With none, the card unfolds to fill the paper.
    fold: Literal["none", "side", "top", "quarter"] = "none"
    paper: str = "a4"  # What goes in the printer, or `PRECUT` for stock of the card's own size.
    many: bool = False  # As many to a sheet as fit.
    bleed: Annotated[float, Meta(ge=0, le=10)] = 0.0
    marks: bool = True
    background: dict[Panel, Background] = {}
    line: tuple[tuple[Panel, Length, Length, Length, Length], ...] = ()  # Panel, left, top, width, height.


@dataclass(frozen=True, eq=False)
class Template:
    name: str
    design: Design
    backgrounds: Mapping[Panel, Artwork] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len({box.name.casefold() for box in self.boxes}) < len(self.boxes):
            raise SettingError(f"two boxes of {self.name} have the same name")
        if self.design.fold == "none" and not {"front", "back"}.issuperset(self.panels):
            raise SettingError(f"{self.name} has no fold, so its only panels are front and back")
        for box in self.boxes:
            left, top, width, height = self.area(box)
            if (
                min(width, height) < LEAST_BOX_MM
                or max(left + width - self.size[0], top + height - self.size[1]) > 0.01
            ):
                raise SettingError(
                    f"the box {box.name!r} does not fit a panel of {self.size[0]:g} x {self.size[1]:g} mm"
                )
            if box.flow and (self.design.fold != "none" or self.design.many or box.panel != "front"):
                raise SettingError(f"the box {box.name!r} can flow only on the front of a single sheet with no fold")

    @property
    def title(self) -> str:
        return self.design.title

    @property
    def boxes(self) -> tuple[Box, ...]:
        """The first is the main one."""
        return self.design.box

    @property
    def panels(self) -> list[Panel]:
        """Those with a box, a line or a background, in reading order."""
        used = {*(box.panel for box in self.boxes), *(line[0] for line in self.design.line), *self.backgrounds}
        order: tuple[Panel, ...] = ("front", "inside-cover", "inside", "back")
        return [panel for panel in order if panel in used]

    @cached_property
    def size(self) -> tuple[float, float]:
        """Width and height of a panel."""
        if self.design.size:
            return paper_size(self.design.size)
        if self.precut:
            raise SettingError(f"{self.name} needs a size to be printed on pre-cut stock")
        (width, height), (across, down) = paper_size(self.design.paper), FOLDS[self.design.fold]
        return (height / across, width) if self.design.fold == "side" else (width / across, height / down)

    @property
    def precut(self) -> bool:
        return self.design.paper.strip().lower().replace("-", "") == PRECUT

    def box(self, name: str) -> Box:
        for box in self.boxes:
            if box.name.casefold() == name.strip().casefold():
                return box
        raise SettingError(f"{self.name} has no box {name!r}; it has {', '.join(box.name for box in self.boxes)}")

    def area(self, box: Box) -> tuple[float, float, float, float]:
        """Left, top, width and height on its panel."""
        width, height = self.size
        top, right, bottom, left = (
            float(margin[:-1]) * side / 100 if isinstance(margin, str) else margin
            for margin, side in zip(box.margin, (height, width) * 2, strict=True)
        )
        return box.at or (left, top, width - left - right, height - top - bottom)

    def changed(self, main: Mapping[str, Any] | None = None, **design: Any) -> "Template":
        """With other values for the `main` box, or for the design, such as `paper="letter"`."""
        table = msgspec.to_builtins(self.design)
        table["box"][0].update(main or {})
        if design.get("paper", "").lower().replace("-", "") == PRECUT:
            design.setdefault("size", "{:g}x{:g}".format(*self.size))
        try:
            return replace(self, design=msgspec.convert(table | design, Design, strict=False))
        except msgspec.ValidationError as error:
            raise SettingError(f"cannot change {self.name}: {error}") from None

    def on(self, artwork: Artwork, panel: Panel = "front") -> "Template":
        return replace(self, backgrounds={**self.backgrounds, panel: artwork})


def own_folder() -> Path:
    return files.home() / "templates"


def template_files() -> dict[str, Path]:
    """By name: those that come with inkpad, and the user's own, which take precedence."""
    found = {path.stem.lower(): path for folder in (BUILT_IN, own_folder()) for path in folder.glob("*.toml")}
    return dict(sorted(found.items()))


def template_file(name: files.PathLike) -> Path:
    if Path(name).suffix.lower() == ".toml":
        return Path(name)
    if found := template_files().get(str(name).strip().lower().replace(" ", "-").replace("_", "-")):
        return found
    raise NoSuchTemplateError(f"there is no template called {str(name)!r}")


def load_template(name: files.PathLike) -> Template:
    """By its name, or the path of its TOML file."""
    path = template_file(name)
    try:
        table = msgspec.toml.decode(decode(files.read_bytes(path, files.MEGABYTE), str(path)))
        if table.get("format", FORMAT) != FORMAT:
            raise FileError(f"{path} is in template format {table['format']}; this inkpad reads format {FORMAT}")
        design = msgspec.convert(table, Design)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise FileError(f"cannot read the template {path}: {error}") from None
    art = {panel: Artwork.read(path.parent / own.file, own.page - 1) for panel, own in design.background.items()}
    return Template(path.stem, design, art)


def envelope_for(template: Template) -> Template:
    return envelopes_for(template)[0]


def envelopes_for(template: Template) -> list[Template]:
    """Those of inkpad's envelopes that hold it, the smallest first. A letter is folded in three."""
    width, height = template.size
    short, long = sorted((width, height / 3 if template.boxes[0].flow else height))
    envelopes = sorted(map(load_template, BUILT_IN.glob("envelope-*.toml")), key=lambda own: math.prod(own.size))
    least = long + ENVELOPE_ROOM_MM[0], short + ENVELOPE_ROOM_MM[1]
    if fitting := [own for own in envelopes if least[0] <= own.size[0] and least[1] <= own.size[1]]:
        return fitting
    raise SettingError(f"no envelope that inkpad knows holds {template.name}; make a template for one")


def template_for(artwork: Artwork) -> Template:
    """One box on a form or picture. A PDF keeps its size, and a picture its shape."""
    if not (size := artwork.size_mm):
        width, height = artwork.picture().size
        size = (width * PICTURE_MM / max(width, height), height * PICTURE_MM / max(width, height))
    design = Design(FORMAT, "Background", (Box("message"),), "{:.2f}x{:.2f}".format(*size), paper=PRECUT)
    return Template("the background", design, {"front": artwork})


def copy_template(name: str, target: Path) -> Path:
    """With the artwork that lies beside it."""
    source, target = template_file(name), target if target.suffix.lower() == ".toml" else Path(f"{target}.toml")
    copies = {target: files.read_bytes(source, files.MEGABYTE)}
    template = load_template(source)
    for panel, own in template.design.background.items():
        beside, content = target.parent / own.file, template.backgrounds[panel].content
        if Path(own.file).name == own.file and not (beside.is_file() and beside.read_bytes() == content):
            copies[beside] = content
    files.save_files(copies.items(), overwrite=False)
    return target
