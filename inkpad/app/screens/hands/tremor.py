"""Whether a tremor in the ink is written too."""

from inkpad.app.kit.ui import Action, bind
from inkpad.app.screens.dialogs import Question
from inkpad.app.shell import App
from inkpad.hand.hand import Hand
from inkpad.hand.traits import tremor_of

QUESTION = "Your ink has a slight shake. inkpad can write with it or without it. The ink itself is never changed."


def offer_tremor_choice(app: App, then: Action, none_found: Action) -> None:
    def choose(keep: bool) -> None:
        app.work("Saving…", lambda: app.hand.keep_tremor(keep), chosen)

    def chosen(hand: Hand) -> None:
        app.use(hand)
        then()

    answers = [("Write steadily", bind(choose, False)), ("Keep the shake", bind(choose, True))]
    question = Question(app, "A steady hand?", QUESTION, *(answers[::-1] if app.hand.record.keep_tremor else answers))
    app.work("One moment…", lambda: tremor_of(app.hand), lambda found: app.show(question) if found else none_found())
