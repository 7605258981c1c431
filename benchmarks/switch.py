"""What typing by one switch costs, on the real screens at their defaults.

python benchmarks/switch.py FILE [--late 0.05]

FILE has a message on each line. A simulated person types each on a new page, with nothing learned from the others. They
take their word whenever it is offered, and otherwise its next letter, by the key that is soonest. A step is a time that
the ring stands somewhere, counting the one in which they press. The last line is JSON.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))

import pygame

from driving import Driver
from inkpad.app.kit.ui import Target
from inkpad.app.screens.write.editor import new_card
from inkpad.app.start import open_app

MOST_KEYS_A_CHARACTER = 30


class Person:
    def __init__(self, driver: Driver, late: float) -> None:
        self.driver, self.app, self.late, self.chance = driver, driver.app, late, random.Random(0)
        self.scanner, self.steps, self.presses = driver.app.controls.scanner, 0, 0

    def type(self, message: str) -> None:
        screen = new_card(self.app)
        self.driver.settle()
        editor, typed = screen.editor, [""]
        for _ in range(MOST_KEYS_A_CHARACTER * len(message)):
            if editor.text.rstrip(" ") == message:
                self.app.back()
                return screen.saver.path.unlink(missing_ok=True)
            if self.app.screen is not screen:
                self.choose("Back")
            elif not _on_the_way(editor.text, message):
                self.choose("key Undo")
            elif editor.caret < len(editor.text):
                self.choose("key right")
            else:
                typed.append(editor.text)
                self.choose(*self.wanted(editor.text, message))
        raise SystemExit(f"cannot type {message!r}: it stands at {editor.text!r} after {typed[-4:]}")

    def wanted(self, text: str, message: str) -> list[str]:
        """The keys that would do, of which the soonest is taken."""
        keys, right = self.driver.keys, len(text) - (not message.startswith(text))
        start = right - len(re.search(r"[^\W\d_]*(?:(?<=[^\W\d_])'[^\W\d_]*)?\Z", message[:right])[0])
        word = re.match(r"[^\W\d_]+(?:'[^\W\d_]+)?|", message[start:])[0]
        character = message[right]
        if right < len(text) and character not in ".,!?:;)'\"":
            return ["key Erase"]  # A space that came by itself, and is not wanted.
        whole = right == start + len(word)
        if f"key word {word}" in keys and right == len(text) and not (whole and character != " "):
            return [f"key word {word}"]
        if character == " ":
            return ["key Space"]
        if character.isalpha() and character.isupper() != bool(self.driver.target("key Shift").on):
            return ["key Shift"]
        names = [f"key {kind}{character.lower()}" for kind in ("", "likely ", *["word "] * (not character.isalpha()))]
        return [name for name in names if name in keys] or ["key Layer"]

    def choose(self, *names: str) -> None:
        """Wait for the ring, and press, until a key is taken: the one meant or, after a late press, another."""
        while True:
            self.steps += 1
            if not any(target.name in names for target in self.scanner.lit):
                self.scanner.advance(self.scanner.moved_at)
                continue
            if self.chance.random() < self.late:
                self.scanner.advance(self.scanner.moved_at)
                self.steps += 1
            lit: list[Target] = self.scanner.lit
            self.presses += 1
            self.driver.post(pygame.JOYBUTTONDOWN, button=0)
            self.driver.settle()
            if len(lit) == 1:
                return


def _on_the_way(text: str, message: str) -> bool:
    """A space that came by itself goes when a sign follows it."""
    return message.startswith(text) or (
        text.endswith(" ") and message.startswith(text[:-1]) and not message[len(text) - 1].isalnum()
    )


def cost(messages: list[str], late: float = 0.0) -> dict[str, float]:
    app = open_app()
    app.window.size = (1280, 720)
    app.prefer(switches=1, scan_s=10)  # The ring is moved by hand, a step at a time.
    person = Person(Driver(app), late)
    for message in messages:
        person.type(message)
    app.close()
    app.window.destroy()
    characters = sum(map(len, messages))
    return {
        "steps_per_character": round(person.steps / characters, 3),
        "presses_per_character": round(person.presses / characters, 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--late", type=float, default=0.05, help="The share of presses that are late in a second run.")
    arguments = parser.parse_args()
    messages = [" ".join(line.split()) for line in arguments.file.read_text("utf-8-sig").splitlines() if line.strip()]
    results = []
    for late in dict.fromkeys([0.0, arguments.late]):
        with tempfile.TemporaryDirectory() as home:
            os.environ |= {"INKPAD_HOME": home, "SDL_VIDEODRIVER": "dummy"}
            results.append(cost(messages, late))
    print(json.dumps(results[0] | {f"late_{name}": value for late in results[1:] for name, value in late.items()}))


if __name__ == "__main__":
    main()
