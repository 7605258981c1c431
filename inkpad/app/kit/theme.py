"""Colours and measures. Lengths are in points of a window that is at least 1280 x 720 of them at normal scale."""

from dataclasses import dataclass

WINDOW = (1280, 720)
MARGIN, GAP, RADIUS = 24, 12, 12
CONTROL = 56  # The height of a button.
RAIL = 96  # The width of the strip beside every screen that a gaze works.
SMALL, BODY, LARGE, HEADING = 17, 21, 26, 34
ON_PAPER = "#4c505a"  # Captions on paper, which is light in every theme.


@dataclass(frozen=True)
class Theme:
    background: str
    surface: str
    edge: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    tint: str  # Behind what is chosen or pointed at.
    focus: str
    good: str
    bad: str
    edge_width: float
    paper: str = "#fffefb"
    rule: str = "#b9c6dd"
    faint_rule: str = "#e2e8f2"
    selection: str = "#cddcfa"
    pen: str = "#1b2a57"


CALM = Theme(
    background="#f3efe7",
    surface="#fffefb",
    edge="#c9c2b4",
    text="#22252e",
    quiet="#5d6069",
    accent="#28448f",
    on_accent="#ffffff",
    tint="#e1e8f8",
    focus="#c2500a",
    good="#dcefdc",
    bad="#fbe3d6",
    edge_width=1,
)
HIGH_CONTRAST = Theme(
    background="#000000",
    surface="#000000",
    edge="#ffffff",
    text="#ffffff",
    quiet="#e0e0e0",
    accent="#ffe600",
    on_accent="#000000",
    tint="#303030",
    focus="#00e5ff",
    good="#003800",
    bad="#5c0000",
    edge_width=2,
    paper="#ffffff",
    rule="#4a5a80",
    faint_rule="#9aa6c0",
    selection="#ffe600",
    pen="#000000",
)
