"""Picks and turns a part of a picture: to learn from, or to keep just as it was written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PIL import Image, ImageOps

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Ask
from inkpad.app.shell import App, Screen
from inkpad.hand.store import is_demo
from inkpad.ink.ink import Sample
from inkpad.scan.paper.framing import Region, cut_region
from inkpad.scan.pictures import Picture
from inkpad.text.mentions import LONGEST_NAME, check_phrase_name, mention
from inkpad.workflows.review.pictures import Part, Review

STEPS = 50
PLACES, TURNS = [step / STEPS for step in range(STEPS + 1)], range(-180, 181, 15)
OPPOSITE = {"left": "right", "top": "bottom", "right": "left", "bottom": "top"}
PREVIEW_SIDE = 1200
SHADE = 0.55


class RegionScreen(Screen):
    title = "Pick a part"

    def __init__(self, app: App, review: Review, picture: Picture, picked: Callable[[Part], object]) -> None:
        super().__init__(app)
        self.review, self.picture, self.picked, self.region, self.edge = review, picture, picked, Region(), "top"
        step = 1 + max(picture.rgb.shape) // PREVIEW_SIDE
        self.preview = replace(picture, rgb=picture.rgb[::step, ::step].copy())

    def build(self, ui: Ui, area: Box) -> None:
        side, region = area.cut_right(400), self.region
        self._show_picture(ui, area)
        ui.choices(side.cut_top(), {edge.title(): edge for edge in OPPOSITE}, self.edge, partial(setattr, self, "edge"))
        place = getattr(region, self.edge)
        ui.stepper(side.cut_top(), "Edge", place, PLACES, partial(self._move, self.edge), f"{place:.0%}")
        ui.stepper(side.cut_top(), "Turn", region.degrees, TURNS, self._turn, f"{region.degrees:.0f}°")
        keep, learn = side.cut_bottom(), side.cut_bottom()
        ui.button(learn, "Learn from this part", self._learn, "primary")
        ui.button(keep, "Keep it as written", self._keep)
        if side.height > 60:
            ui.label(side, "Move each edge with the buttons, or press where a corner should be.", quiet=True)

    def _show_picture(self, ui: Ui, box: Box) -> None:
        region = self.region

        def shaded(size: tuple[int, int]) -> Image.Image:
            image = ImageOps.contain(
                Image.fromarray(cut_region(self.preview, Region(degrees=region.degrees)).rgb), size
            )
            shares = (region.left, region.top, region.right, region.bottom)
            left, top, right, bottom = (round(share * side) for share, side in zip(shares, image.size * 2, strict=True))
            dim = image.point(lambda value: SHADE * value)
            dim.paste(image.crop((left, top, right, bottom)), (left, top))
            return dim

        shown = ui.picture(box, region, shaded)
        x, y = shown.x + region.left * shown.width, shown.y + region.top * shown.height
        width, height = (region.right - region.left) * shown.width, (region.bottom - region.top) * shown.height
        ui.fill(Box(x, y, width, height), ui.theme.accent, 0, 3)

        def point(x: float, y: float, dragging: bool) -> None:
            for share, edge in (((x - shown.x) / shown.width, "left"), ((y - shown.y) / shown.height, "top")):
                nearer = min(edge, OPPOSITE[edge], key=lambda own: abs(getattr(self.region, own) - share))
                self._move(nearer, min(max(share, 0), 1))

        ui.pointer_area(box, "Picture", point)

    def _move(self, edge: str, place: float) -> None:
        moved = replace(self.region, **{edge: place})
        if min(moved.right - moved.left, moved.bottom - moved.top) > 0.5 / STEPS:
            self.region = moved

    def _turn(self, degrees: float) -> None:
        self.region = replace(self.region, degrees=degrees)

    def _learn(self) -> None:
        def done(part: Part) -> None:
            self.picked(part)
            self.app.back()

        self.app.work("Reading that part…", lambda: self.review.add_region(self.picture, self.region), done)

    def _keep(self) -> None:
        self.app.work("Reading that part…", lambda: self.review.phrase(self.picture, self.region), self._name)

    def _name(self, phrase: Sample) -> None:
        app, waits = self.app, is_demo(self.app.hand.name)
        where = "the hand that you make from this picture" if waits else f"“{app.hand.name}”"

        def keep(name: str) -> None:
            named = replace(phrase, text=check_phrase_name(name))
            if waits:
                self.review.phrases.append(named)
            else:
                app.use(app.hand.keep_phrase(named))
            app.say(f"Kept for {where}. Type {mention(named.text)} wherever you want it.")

        question = f"What does it say? It will be kept under that name in {where}."
        app.show(Ask(app, "Keep it as written", question, keep, phrase.text[:LONGEST_NAME], prose=True))
