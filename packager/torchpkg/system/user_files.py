"""Files that users write: JSON, TOML and source code."""

from pathlib import Path
from typing import Any

import msgspec

from torchpkg.errors import InputError

MAX_BYTES = 4 << 20


def decode_source(content: bytes) -> str:
    """Without a byte-order mark. Comments may be in any encoding: `encode_source` gives their bytes back."""
    return content.decode("utf-8-sig", "surrogateescape")


def encode_source(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_document(path: Path, advice: str) -> Any:
    """JSON if the name says so, else TOML."""
    if not path.is_file():
        raise InputError(f"{path} is not a file.", advice)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MiB.", advice)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    is_json = path.suffix.lower() == ".json"
    try:
        return msgspec.json.decode(text) if is_json else msgspec.toml.decode(text)
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply.", advice) from error
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{path} is not {'JSON' if is_json else 'TOML'}: {error}.", advice) from error
