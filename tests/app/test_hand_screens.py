import pytest

from inkpad import Hand
from inkpad.app.screens.hands.teaching import teach_character
from inkpad.app.screens.write.editor import new_card

LOOKS = [{}, {"scale": 1.5, "keyboard": True}]


@pytest.mark.parametrize("look", LOOKS)
def test_a_character_is_taught_on_the_paper(mine, drive, look):
    app = drive(**look)
    teach_character(app.app)
    app.settle()
    app.click("Greek")
    assert app.overlaps() == []
    app.click("δ")
    for seed in range(2):
        app.write("ð", seed=seed)
        app.click("Keep this one")
    assert app.overlaps() == []
    app.click("Done")
    hand = Hand.load("mine")
    assert (app.screen, hand.style.drawn, len(hand.sessions)) == ("ChooseCharacter", "δδ", 2)


def test_more_than_one_character_is_refused_where_it_is_typed(mine, drive):
    app = drive()
    teach_character(app.app)
    app.settle()
    app.tab_to("Type another")
    app.type("ab\n")
    assert (app.screen, "not one character" in app.notice) == ("Ask", True)


@pytest.mark.parametrize("look", LOOKS)
def test_the_slider_changes_the_preview_and_saves_a_new_hand(mine, drive, look):
    app = drive(**look)
    from inkpad.app.screens.hands.blending import blend_hands

    blend_hands(app.app)
    app.settle()
    app.click("demo-cursive")
    before = app.pixels()[:400]
    app.click(*["Blend plus"] * 8)
    assert (app.pixels()[:400] != before).any() and app.overlaps() == []
    app.click("Save as a new hand", "Done")
    slants = [Hand.load(name).style.habits.slant for name in ("mine", "My blend", "demo-cursive")]
    assert app.app.hand.name == "My blend" and slants[1] == pytest.approx(0.3 * slants[0] + 0.7 * slants[2], abs=0.07)


@pytest.mark.parametrize("look", LOOKS)
def test_the_made_up_letters_of_a_card_are_shown_and_can_be_written_in(mine, drive, look):
    app = drive(**look)
    editor = new_card(app.app).editor
    app.settle()
    app.type("for you")
    assert "Made-up letters" not in app.keys
    app.type(" Grandma")
    assert app.overlaps() == []
    app.click("Made-up letters")
    assert app.overlaps() == []
    app.write("Grandma")
    app.click("Save this line", "Back to the writing")
    assert "G" in editor.draft.hand.seen and "Made-up letters" not in app.keys
