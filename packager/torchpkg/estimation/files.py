"""The files of an estimate."""

from collections.abc import Sequence
from pathlib import Path

from torchpkg.estimation.page import render
from torchpkg.estimation.timeline import Timeline
from torchpkg.system.output_file import check_output, write_output


def write_files(
    folder: Path,
    timeline: Timeline,
    headline: str,
    alarms: Sequence[str] = (),
    *,
    inputs: Sequence[Path] = (),
    metrics: bool = True,
    trace: bool = True,
) -> None:
    files = {"trace.json": timeline.trace()} if trace else {}
    if metrics:
        files |= timeline.metrics() | {"report.html": render(timeline, headline, alarms).encode(errors="replace")}
    for name in files:
        check_output(folder / name, inputs)
    for name, content in files.items():
        write_output(folder / name, content)
