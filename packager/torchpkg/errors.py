"""The errors that users see. Each has a cause, a next step and a fixed exit status."""


class TorchpkgError(Exception):
    """A check or a step failed."""

    exit_status = 1

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(f"{cause}\n{next_step}" if next_step else cause)
        self.cause = cause
        self.next_step = next_step


class InputError(TorchpkgError):
    """An option or a file that the user gave cannot be used."""

    exit_status = 2
