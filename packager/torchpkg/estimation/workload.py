"""What an estimate needs of a model, whichever file it came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from torchpkg.errors import InputError
from torchpkg.estimation.chip import ChipModel
from torchpkg.estimation.engine import Work
from torchpkg.estimation.kernels import PRECISIONS, Multiplier, multiplier_for

_NO_FEATURES = "The chip file lists no features"
_ADD_FEATURES = 'Calibrate it again, or add the CPU\'s, as in: features = ["asimd", "asimddp"].'


@dataclass(frozen=True)
class Costed:
    name: str
    kind: str
    work: Work
    times: int = 1


@dataclass(frozen=True)
class Uncosted:
    name: str
    kind: str
    reason: str


class NotCosted(Exception):
    pass


class Workload(Protocol):
    @property
    def name(self) -> str: ...

    def operators_on(self, chip: ChipModel, precision: str) -> Iterator[Costed | Uncosted]: ...


class Multipliers:
    """The GEMM kernels of a chip."""

    def __init__(self, chip: ChipModel, precision: str) -> None:
        if chip.features is None and precision != "fp32":
            raise InputError(
                f"{_NO_FEATURES}, so the kernel for {precision} on {chip.name} is not known.", _ADD_FEATURES
            )
        self._has_features, self._precision = chip.features is not None, precision
        self._by_precision = {name: multiplier_for(chip.features, name) for name in PRECISIONS}
        self.fp32 = self._by_precision["fp32"]

    def for_layer(self, *, was_saved_int8: bool) -> Multiplier:
        if was_saved_int8 and not self._has_features:
            raise NotCosted(_NO_FEATURES.lower())
        return self._by_precision["int8" if was_saved_int8 else self._precision]
