"""The tables of cycles.py. claim_check/figures.py reads them back from the docs, by their columns' titles."""

import statistics
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby

from peers.catalog import PEERS

from arm_model.cases import Case, Field, Result
from arm_model.pricing import multiply_adds_per_cycle
from torchpkg import Sdk
from torchpkg.sdk.folder import LIBTORCH
from torchpkg.system.files import sha256

_PEER_COLUMNS = ("Best peer", "Its cycles", "Over the best peer")


@dataclass(frozen=True)
class Row:
    case: Case
    ours: Result
    exact: Result  # our fp32
    plain: Result | None
    field: Field

    @property
    def over_best(self) -> float | None:
        return self.field.results[self.field.best].millions / self.ours.millions if self.field.best else None

    def peer_cells(self) -> list[str]:
        if not (best := self.field.best):
            return [""] * len(_PEER_COLUMNS)
        return [PEERS[best].title, f"{self.field.results[best].millions:.1f}", f"{self.over_best:.2f}x"]


@dataclass(frozen=True)
class Contenders:
    sdk: Sdk
    ours: str  # one of cases.ENGINES
    has_libtorch: bool
    peers: list[str]

    def row(self, case: Case) -> Row:
        ours, exact = (each.result(self.sdk, self.ours) for each in (case, Case(case.model, case.core)))
        plain = case.result(self.sdk, "libtorch") if self.has_libtorch and case.precision == "fp32" else None
        return Row(case, ours, exact, plain, case.field(self.sdk, self.peers))


def print_tables(contenders: Contenders, cases: Sequence[Case], jobs: int) -> None:
    rows: list[Row] = []
    print("Millions of modelled cycles, one thread. Errors are relative to PyTorch's answer, by norm.")
    with ThreadPoolExecutor(jobs) as pool:
        for is_exact, alike in groupby(cases, lambda case: case.precision == "fp32"):
            rows += (_print_fp32 if is_exact else _print_lower_precisions)(pool.map(contenders.row, alike))
    _print_peers([row for row in rows if row.field.results or row.field.left_out], contenders.peers)


def _print_fp32(rows: Iterable[Row]) -> list[Row]:
    _print_head("Core", "Model", "Ours", "Plain libtorch", "Multiply-add limit", "Share of the limit", *_PEER_COLUMNS)
    printed = []
    for core, own in groupby(rows, lambda row: row.case.core):
        peak, ratios = multiply_adds_per_cycle(core), []
        for row in own:
            limit, ours = row.case.model.multiply_adds / peak / 1e6, row.ours.millions
            figures = [f"{ours:.1f}", f"{row.plain.millions:.1f}" if row.plain else "", f"{limit:.1f}"]
            _print_cells(core.title, row.case.model.name, *figures, f"{limit / ours:.0%}", *row.peer_cells())
            printed.append(row)
            ratios += [row.over_best] if row.over_best else []
        if len(ratios) > 1:
            _print_cells(core.title, "Geometric mean", *[""] * 6, f"{statistics.geometric_mean(ratios):.2f}x")
    return printed


def _print_lower_precisions(rows: Iterable[Row]) -> list[Row]:
    errors = ("Our error", "The best peer's", "MNN's")
    _print_head("Precision", "Core", "Model", "Ours", "Over our fp32", *_PEER_COLUMNS, *errors)
    printed = []
    for row in rows:
        case, ours, peers = row.case, row.ours, row.field.results
        speed = [f"{ours.millions:.1f}", f"{row.exact.millions / ours.millions:.2f}x", *row.peer_cells()]
        results = (ours, peers.get(row.field.best or ""), peers.get("mnn"))
        cells = (f"{each.error:.2g}" if each else "" for each in results)
        _print_cells(case.precision, case.core.title, case.model.name, *speed, *cells)
        printed.append(row)
    return printed


def _print_peers(rows: Sequence[Row], peers: Sequence[str]) -> None:
    if not rows:
        return
    print("\nEach peer's cycles, with its error in brackets:")
    _print_head("Precision", "Core", "Model", *(PEERS[name].title for name in peers))
    for row in rows:
        cells = dict.fromkeys(peers, "") | dict.fromkeys(row.field.left_out, "left out")
        cells |= {name: f"{each.millions:.2f} ({each.error:.2g})" for name, each in row.field.results.items()}
        _print_cells(row.case.precision, row.case.core.title, row.case.model.name, *cells.values())
    print()
    for row in rows:
        for name, reason in row.field.left_out.items():
            case = f"{row.case.model.name} in {row.case.precision} on {row.case.core.title}"
            print(f"- {PEERS[name].title} is left out of {case}. {reason}")


def print_against(contenders: Contenders, other: Sdk, cases: Sequence[Case], jobs: int) -> None:
    sdk, engines = contenders.sdk, {contenders.ours: "Ours"}
    if contenders.has_libtorch and sha256(sdk.path / LIBTORCH) != sha256(other.path / LIBTORCH):
        engines["libtorch"] = "Plain libtorch"

    def cells(case: Case) -> list[str]:
        pairs = [(case.millions(sdk, engine), case.millions(other, engine)) for engine in engines]
        figures = (cell for this, that in pairs for cell in (f"{this:.2f}", f"{that / this:.3f}x"))
        return [case.core.title, case.model.name, case.precision, *figures]

    print("Millions of modelled cycles, one thread. Above 1, the SDK beats the other.")
    titles = (each for title in engines.values() for each in (title, "Over the other SDK's"))
    _print_head("Core", "Model", "Our precision", *titles)
    with ThreadPoolExecutor(jobs) as pool:
        for row in pool.map(cells, cases):
            _print_cells(*row)


def _print_head(*titles: str) -> None:
    print()
    _print_cells(*titles)
    print("|---" * len(titles) + "|")


def _print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
