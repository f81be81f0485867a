from dataclasses import asdict

import click

from torchpkg.cli.common import json_option, show, table
from torchpkg.doctor import examine


@click.command("doctor")
@json_option
def command(as_json: bool) -> int:
    """List the CPU, toolchains and BLAS libraries found, and what is missing."""
    findings = examine()
    ready = all(finding.status != "error" for finding in findings)
    rows = [(finding.status, finding.name, finding.detail) for finding in findings]
    show({"ready": ready, "findings": [asdict(finding) for finding in findings]}, table(rows), as_json)
    return 0 if ready else 1
