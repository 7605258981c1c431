"""Phrases that several commands print."""

from inkpad.hand.hand import Hand


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def coverage(hand: Hand) -> str:
    return f"Seen: {hand.seen or 'none'}\nNot seen, so made up in this style: {hand.unseen or 'none'}"
