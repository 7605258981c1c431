"""What the app says to do about an error."""

from inkpad import errors

NEXT_STEPS: dict[type[Exception], str] = {
    errors.NoSuchHandError: "Choose another under Hands.",
    errors.BinnedHandError: "Press Bin under Hands to put it back.",
    errors.FrozenHandError: "Press Unfreeze under My handwriting to change it.",
    errors.DamagedHandError: "Choose it under Hands to rescue it.",
    errors.NameTakenError: "Save it in another folder.",
    errors.EncodingError: "Save it again as UTF-8.",
    errors.UnwritableError: "Leave that out, or press Teach a character under My handwriting.",
    errors.NoSuchPaperError: "Go back, and choose that paper under Look.",
    errors.OutOfReachError: "Print it on larger paper, and cut it out.",
}


def explain(error: Exception) -> str:
    """As whole sentences. A file's name, or inkpad's, keeps its small first letter."""
    cause = str(error).removesuffix(".")
    if cause.partition(" ")[0].isalpha() and not cause.startswith("inkpad"):
        cause = cause[0].upper() + cause[1:]
    return f"{cause}. {NEXT_STEPS.get(type(error), '')}".strip()
