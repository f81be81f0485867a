"""The errors that users see. Each has a cause, a next step, a code and a fixed exit status."""


class TorchpkgError(Exception):
    """A check or a step failed."""

    exit_status = 1
    code = "failed"

    def __init__(self, cause: str, next_step: str = "", code: str | None = None) -> None:
        super().__init__(f"{cause}\n{next_step}" if next_step else cause)
        self.cause = cause
        self.next_step = next_step
        self.code = code or self.code


class InputError(TorchpkgError):
    """An option or a file that the user gave cannot be used."""

    exit_status = 2
    code = "bad_input"


class BoardError(TorchpkgError):
    """The other machine failed, or the way to it, and not what was to run there."""


class RunnerWarning(UserWarning):
    """One of the runner's warnings, with the `code` that it has in a report."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code
