"""The errors that Sekka raises on purpose. Each message is one line, fit to show to a user."""


class SekkaError(Exception):
    """Base of every error below."""


class InputError(SekkaError, ValueError):
    """A query, word or option that Sekka refuses."""


class FileError(SekkaError):
    """A dictionary or a file of cases that cannot be read or written."""


class StoreError(SekkaError):
    """The system store cannot be opened, built or replaced."""


class UserDataError(SekkaError):
    """The user's words and history cannot be read or saved."""
