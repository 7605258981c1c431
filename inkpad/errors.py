"""The errors that users see. Each message names the cause and, where there is one, the way on."""


class InkpadError(Exception):
    """Base of every error that inkpad raises on purpose."""


class InkError(InkpadError):
    """Ink that cannot be read or learned from."""


class TextError(InkpadError):
    """Text that cannot be written."""


class HandError(InkpadError):
    """A hand that is missing, damaged, frozen or wrongly named."""


class SettingError(InkpadError):
    """A setting outside its range."""


class FileError(InkpadError):
    """A file that cannot be read or saved."""


class BackendError(InkpadError):
    """A back end that was asked for and cannot run."""


class ModelError(InkpadError):
    """Models that are missing, damaged or cannot be trained."""
