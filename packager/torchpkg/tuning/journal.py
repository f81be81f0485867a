"""Trials, kept on disk as they end, so that an interrupted search goes on."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from torchpkg.system.cache import cache_folder
from torchpkg.system.files import digest_of
from torchpkg.tuning.space import Value, key_of

Status = Literal["ok", "uncompilable", "crashed", "hung", "wrong"]


class Trial(msgspec.Struct, frozen=True):
    config: dict[str, Value]
    status: Status
    cost: float | None = None  # lower is better; only a trial that is ok has one
    detail: str = ""


class Journal:
    def __init__(self, *identity: object, fresh: bool) -> None:
        """`identity` is all that a time depends on, but for the configuration."""
        self.path: Path = cache_folder() / "tuning" / f"{digest_of(*identity)[:24]}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            self.path.unlink(missing_ok=True)
        self.trials: dict[str, Trial] = {}
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):  # a kill can cut a line short
                trial = msgspec.json.decode(line, type=Trial)
                self.trials[key_of(trial.config)] = trial

    def record(self, trial: Trial) -> None:
        self.trials[key_of(trial.config)] = trial
        with self.path.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(trial))
