"""The files of an estimate."""

from collections.abc import Sequence
from pathlib import Path

from torchpkg.estimation.page import render
from torchpkg.estimation.timeline import Timeline
from torchpkg.system.files import write_atomically


def write_files(
    folder: Path,
    timeline: Timeline,
    headline: str,
    alarms: Sequence[str] = (),
    *,
    metrics: bool = True,
    trace: bool = True,
) -> None:
    files = {"trace.json": timeline.trace()} if trace else {}
    if metrics:
        files |= timeline.metrics() | {"report.html": render(timeline, headline, alarms).encode(errors="replace")}
    for name, content in files.items():
        write_atomically(folder / name, content)
