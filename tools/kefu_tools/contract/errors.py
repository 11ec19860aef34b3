"""Every error that kefu raises on purpose. Each message is one line that names the cause."""


class KefuError(Exception):
    """The base of all of them."""


class SettingsError(KefuError):
    """A setting or an argument cannot be used."""


class MessageError(KefuError):
    """A message is empty or too long, or an id is malformed."""


class ThreadAccessError(KefuError):
    """The thread belongs to another customer."""


class ThreadBusyError(KefuError):
    """Another turn held the thread for longer than a turn may take, or took it over."""


class TooManyTurnsError(ThreadBusyError):
    """As many turns are running as `limits.running_turns` allows. Nothing was stored."""


class ConfirmationError(KefuError):
    """The confirmation id is unknown, or it is no longer open: `status` is then confirmed, declined or lapsed."""

    def __init__(self, message: str, status: str | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotFoundError(KefuError):
    """There is no such thread, ticket or refund."""


class ConflictError(KefuError):
    """A ticket or a refund is not in a state that allows the change."""


class DataError(KefuError):
    """A file cannot be imported. The message names the file, the row and the cause."""


class UnavailableError(KefuError):
    """A service did not answer. It says nothing about whether the record exists."""


class ModelError(KefuError):
    """The model could not be loaded or did not answer."""
