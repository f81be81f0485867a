"""The `format` of a file that torchpkg stores."""

import json
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError


def with_checked_format(document: Any, path: Path, newest: int) -> Any:
    """Its `format` becomes an int: JSON has one kind of number, so a tool that rewrites a file may turn 1 into 1.0."""
    if not isinstance(document, dict):
        return document  # its reader says what it should be
    advice = f"If torchpkg wrote it, set format to {newest}, without quotes."
    if "format" not in document:
        raise InputError(f"{path} lacks 'format'.", advice)
    found = document["format"]
    said = f"{path} has format {json.dumps(found, default=str)[:40]}"
    if type(found) not in (int, float) or found % 1 != 0 or found < 1:
        raise InputError(f"{said}, which is not a whole number from 1.", advice)
    if found > newest:
        raise InputError(f"{said}, and this torchpkg reads up to {newest}.", "Upgrade torchpkg.")
    return document | {"format": int(found)}
