"""How a text names a kept phrase: `[[Love, Gran]]`."""

import re

from inkpad.errors import TextError
from inkpad.text.spelling import visible

LONGEST_NAME = 80
MENTION = re.compile(rf"\[\[([^\[\]\r\n]{{1,{LONGEST_NAME}}})\]\]")


def mention(name: str) -> str:
    """What to put in a text for the phrase of this name."""
    return f"[[{name}]]"


def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing."""
    return " ".join(visible(name).casefold().split())


def check_phrase_name(name: str) -> str:
    name = " ".join(visible(name).split())
    if not (MENTION.fullmatch(mention(name)) and name.isprintable()):
        raise TextError(f"a phrase needs a name of 1 to {LONGEST_NAME} characters, with no square brackets")
    return name
