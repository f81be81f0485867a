"""The leads over the peers that torchpkg aims for on any ARM64 core, and whether a measurement reaches one."""

from dataclasses import dataclass

from peers.catalog import CALIBRATED

from torchpkg.comparison.ratios import Speedup

BEST = "best"  # in a peer's place: the fastest of those that give a right answer


@dataclass(frozen=True)
class Target:
    model: str
    precision: str
    than: str  # a peer, or BEST
    ratio: float
    as_exact_as: str | None = None  # a peer whose error ours may not exceed

    def verdict(self, measured: Speedup | None, error: float | None, peers_error: float | None) -> str:
        """Unlike a modelled figure, a target has no allowance: the whole interval must reach it."""
        if measured is None or error is None:
            return "not measured"
        if measured.high < self.ratio:
            return "missed"
        if self.as_exact_as:
            if peers_error is None:
                return "error not compared"
            if error > peers_error:
                return "missed by its error"
        return "met" if measured.low >= self.ratio else "undecided"


_MAIN_MODELS = ("ResNet-50", "MobileNetV2", "MiniLM")
TARGETS = (
    *(Target(model, "fp32", BEST, 1.05) for model in _MAIN_MODELS),
    Target("Detector", "fp32", BEST, 1.2),
    *(Target(model, "fp16", BEST, 1.0, as_exact_as="mnn") for model in _MAIN_MODELS),
    Target("MiniLM", "int8", "executorch", 1.25),
    Target("ResNet-50", CALIBRATED, "executorch", 1.1),
    Target("MobileNetV2", CALIBRATED, "executorch", 1.2),
)
