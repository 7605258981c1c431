"""What the command says to do about an error."""

from inkpad import errors

NEXT_STEPS: dict[type[Exception], str] = {
    errors.NoSuchHandError: "`inkpad hands` lists them",
    errors.BinnedHandError: "`inkpad bin restore NAME` puts it back, and `inkpad bin erase NAME` erases it for good",
    errors.WhichHandError: "choose one with --hand (`inkpad hands` lists them)",
    errors.FrozenHandError: "`inkpad hands unfreeze` allows changes again",
    errors.DamagedHandError: "`inkpad rescue NAME` saves what is sound in it",
    errors.NoSuchTemplateError: "`inkpad templates` lists them",
    errors.NoSuchFieldError: "`inkpad fill FORM --list` lists them",
    errors.NoSuchPersonError: "see `inkpad addresses --help`",
    errors.DoubtfulAddressError: "mend it with `inkpad addresses change`, or run `inkpad addresses confirm`",
    errors.NameTakenError: "choose another name, or replace it with --force",
    errors.EncodingError: "save it as UTF-8",
    errors.UnwritableError: "change the text, or see `inkpad teach`",
    errors.SeveralWritersError: "choose with --writer N, or name each by running this in a terminal",
    errors.StrangerError: "give it a hand of its own, or add it all the same with --writer all",
    errors.UnlabelledError: "add --transcript FILE or --text",
    errors.NoWindowError: "`inkpad --help` lists the commands",
    errors.NoPinError: "`inkpad kiosk pin` makes one",
    errors.NoSuchPaperError: "make the PDF again at that size, or give a larger one as --paper",
    errors.OutOfReachError: "widen the margins, or if it is borderless run `inkpad printer set --margin 0`",
}


def explain(error: Exception) -> str:
    if isinstance(error, errors.DamagedError) and error.path:
        return f"{error}; `inkpad rescue` saves what is sound in it"
    return f"{error}; {step}" if (step := NEXT_STEPS.get(type(error))) else str(error)
