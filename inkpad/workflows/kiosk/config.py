"""The operator's settings, checked in full before the kiosk opens."""

import functools
import io
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from PIL import Image

from inkpad.errors import InkpadError, NoPinError, SettingError
from inkpad.hand.hand import DEFAULT_DEMO, Hand
from inkpad.page.imposing import Imposition
from inkpad.page.templates import Template, load_template
from inkpad.storage import files
from inkpad.userfiles.encodings import decode
from inkpad.workflows.kiosk.codes import PIN_HASH

HERE = Path(__file__).parent
LOGO_PIXELS, MOST_LOGO_BYTES = 1200, 20 * files.MEGABYTE
HANDWRITTEN = ("attract", "writes_back")
_BLANK = re.compile(r"\{\w+\}")

Prompt = Annotated[str, Meta(pattern=r"\S", max_length=60)]
Prompts = Annotated[tuple[Prompt, ...], Meta(min_length=1, max_length=1000)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
KeyRow = Annotated[str, Meta(min_length=1, max_length=14)]


class StudyPlan(Struct, frozen=True, forbid_unknown_fields=True):
    consent: Annotated[str, Meta(pattern=r"\S", max_length=2000)]
    prompts: Prompts
    sets: Annotated[int, Meta(ge=1, le=20)] = 1
    rest_every: Annotated[int, Meta(ge=1)] = 10


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """sample.toml explains each."""

    pin: Annotated[str, Meta(pattern=PIN_HASH)]
    format: Literal[1] = 1
    title: Annotated[str, Meta(max_length=100)] = "inkpad"
    logo: str = ""
    folder: str = ""
    language: str = "en"
    keyboard: tuple[KeyRow, KeyRow, KeyRow] | None = None
    lines: Annotated[int, Meta(ge=1, le=10)] = 3
    prompts: Prompts | None = None
    templates: Annotated[tuple[str, ...], Meta(min_length=1, max_length=24)] = ("birthday", "note-card", "postcard")
    printer: Annotated[str, Meta(pattern=r"^[^-\s]\S*$")] | None = None
    prints_per_visit: Annotated[int, Meta(ge=0)] = 2
    prints_per_day: Annotated[int, Meta(ge=0)] = 200
    print_wait_s: Seconds = 90
    idle_s: Seconds = 60
    warning_s: Seconds = 30
    keep_days: Annotated[int, Meta(ge=0, le=3650)] = 30
    visits: bool = True
    study: StudyPlan | None = None
    wording: dict[str, Any] = {}


@dataclass(frozen=True, eq=False)
class Config:
    settings: Settings
    folder: Path
    templates: tuple[Template, ...]
    logo: Image.Image | None
    words: Mapping[str, str]

    def text(self, name: str, **blanks: object) -> str:
        return _BLANK.sub(lambda blank: str(blanks.get(blank[0][1:-1], blank[0])), self.words[name])


@functools.cache
def english() -> dict[str, str]:
    return tomllib.loads((HERE / "wording.toml").read_text("utf-8"))


def sample_config(pin_hash: str) -> str:
    wording = (HERE / "wording.toml").read_text("utf-8").splitlines()
    commented = "".join(f"{line}\n" if line.startswith("#") or not line else f"# {line}\n" for line in wording)
    return (HERE / "sample.toml").read_text("utf-8").replace("{pin}", pin_hash) + commented


def load_config(path: Path) -> Config:
    @contextmanager
    def checking(key: str) -> Iterator[None]:
        try:
            yield
        except (InkpadError, OSError, ValueError, Image.DecompressionBombError) as error:
            raise SettingError(f"in {path}, `{key}` is wrong: {error}") from None

    try:
        settings = msgspec.toml.decode(
            decode(files.read_bytes(path, files.MEGABYTE), str(path)), type=Settings, strict=False
        )
    except (msgspec.MsgspecError, RecursionError) as error:
        kind = NoPinError if "pin`" in str(error) else SettingError
        raise kind(f"cannot use {path}: {str(error).replace('`$.', '`')}") from None
    hand, words, logo = Hand.load(DEFAULT_DEMO), english() | settings.wording, None
    for name, text in settings.wording.items():
        with checking(f"wording.{name}"):
            if (name not in english() or not isinstance(text, str)) and name in Settings.__struct_fields__:
                raise ValueError("it is a setting, so move it above [wording]")
            if name not in english() or not isinstance(text, str):
                raise ValueError("there is no such text; a new file of settings lists them")
            if not text.strip() or not set(_BLANK.findall(text)) <= set(_BLANK.findall(english()[name])):
                raise ValueError(f"it must have words, and no blanks but those of {english()[name]!r}")
            if name in HANDWRITTEN:
                hand.write(text)
    for key, texts in (("prompts", settings.prompts), ("keyboard", settings.keyboard)):
        with checking(key):
            hand.write("\n".join(texts or "."))
    with checking("lines"):
        if settings.prompts and len(set(settings.prompts)) < settings.lines:
            raise ValueError("there are not that many prompts")
    with checking("visits"):
        if not (settings.visits or settings.study):
            raise ValueError("with no visits and no study, the kiosk offers nothing")
    with checking("templates"):
        templates = tuple(load_template(path.parent / n if n.endswith(".toml") else n) for n in settings.templates)
        if two_sided := [template.name for template in templates if Imposition.of(template).sides > 1]:
            raise ValueError(f"{two_sided[0]} prints on both sides, and nobody is there to turn the paper")
    if settings.logo:
        with checking("logo"):
            logo = Image.open(io.BytesIO(files.read_bytes(path.parent / settings.logo, MOST_LOGO_BYTES))).convert(
                "RGBA"
            )
            logo.thumbnail((LOGO_PIXELS, LOGO_PIXELS))
    with checking("folder"):
        folder = files.private_folder(path.parent / settings.folder if settings.folder else files.home() / "kiosk")
    return Config(settings, folder, templates, logo, words)
