"""The outcome of verification, as data and as text."""

from dataclasses import asdict, dataclass
from typing import Any

REBUILD = "Make the SDK again with `torchpkg build`."
REBUNDLE = "Make the bundle again with `torchpkg bundle`."
_SHOWN_PER_CHECK = 8


@dataclass(frozen=True)
class Failure:
    file: str
    problem: str
    cure: str = REBUILD


@dataclass(frozen=True)
class Check:
    name: str
    failures: tuple[Failure, ...] = ()
    detail: str = ""
    skipped: bool = False

    @property
    def status(self) -> str:
        return "skipped" if self.skipped else "failed" if self.failures else "passed"


@dataclass(frozen=True)
class Report:
    checks: tuple[Check, ...]
    emulated_cpu: str | None = None

    @property
    def passed(self) -> bool:
        return all(check.status == "passed" for check in self.checks)

    def describe(self, *, failures_only: bool = False) -> str:
        lines = []
        for check in self.checks:
            if failures_only and not check.failures:
                continue
            lines.append(f"{check.status:8}{check.name}" + (f": {check.detail}" if check.detail else ""))
            shown = check.failures[:_SHOWN_PER_CHECK]
            lines += [f"          {failure.file}: {failure.problem}" for failure in shown]
            if len(check.failures) > len(shown):
                lines.append(f"          and {len(check.failures) - len(shown)} more")
            lines += [f"          {cure}" for cure in dict.fromkeys(failure.cure for failure in shown)]
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "emulated": self.emulated_cpu is not None,
            "cpu": self.emulated_cpu,
            "checks": [
                {"name": c.name, "status": c.status, "detail": c.detail, "failures": [asdict(f) for f in c.failures]}
                for c in self.checks
            ],
        }
