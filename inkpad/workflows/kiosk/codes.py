"""Claim codes, the staff's PIN, and the limit on guessing either."""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass

from inkpad.errors import SettingError

SYMBOLS = "34679ACDEFHJKMNPRTWXY"  # None is easily taken for another in print or in handwriting.
GROUPS, GROUP_LENGTH = 3, 4  # 52 bits
PIN_HASH = r"^scrypt:[0-9a-f]{32}:[0-9a-f]{64}$"
PIN_DIGITS = range(4, 13)
FREE_TRIES, FIRST_WAIT_S = 3, 5.0


def new_code() -> str:
    return "-".join("".join(secrets.choice(SYMBOLS) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS))


def key_of(code: str) -> str:
    """The name under which a code's things are filed, whatever its case and spacing. It does not reveal the code."""
    return _stretched("".join(filter(str.isalnum, code.upper())), b"inkpad claim code")[:32]


def hash_pin(pin: str) -> str:
    if not (pin.isascii() and pin.isdigit() and len(pin) in PIN_DIGITS):
        raise SettingError(f"a PIN is {PIN_DIGITS[0]} to {PIN_DIGITS[-1]} digits")
    salt = secrets.token_bytes(16)
    return f"scrypt:{salt.hex()}:{_stretched(pin, salt)}"


def pin_matches(pin: str, stored: str) -> bool:
    _, salt, expected = stored.split(":")
    return hmac.compare_digest(_stretched(pin, bytes.fromhex(salt)), expected)


def _stretched(secret: str, salt: bytes) -> str:
    return hashlib.scrypt(secret.encode(errors="replace"), salt=salt, n=2**14, r=8, p=1, dklen=32).hex()


@dataclass
class Throttle:
    """After a few wrong tries each one doubles the wait. Only time wipes the slate, since a guesser may have a code."""

    longest_wait_s: float
    _wrong: int = 0
    _last_wrong_at: float = 0.0

    @property
    def wait_s(self) -> float:
        if self._wrong < FREE_TRIES:
            return 0.0
        wait_s = min(FIRST_WAIT_S * 2 ** min(self._wrong - FREE_TRIES, 20), self.longest_wait_s)
        return max(0.0, self._last_wrong_at + wait_s - time.monotonic())

    def wrong(self) -> None:
        now = time.monotonic()
        self._wrong = 1 if now - self._last_wrong_at > 10 * self.longest_wait_s else self._wrong + 1
        self._last_wrong_at = now
