"""Why a move was not made. Nothing has changed when one of these is raised."""


class Refused(Exception):
    """The input is wrong; `field` names where."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field, self.message = field, message


class Conflict(Refused):
    """The input was sound, but the conversation is no longer where its sender thought."""
