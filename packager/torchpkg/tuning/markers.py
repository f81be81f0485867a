"""The lines of a C++ file that are marked `// tunable`, by msKL's rules.

The file is handled as bytes, so whatever is not a marked line's code stays as it is, in any encoding.
"""

import re
from dataclasses import dataclass

from torchpkg.errors import InputError
from torchpkg.tuning.space import Config, Value

_MARKER = re.compile(rb"//[ \t]*tunable[ \t]*(?::[ \t]*(\S.*?))?[ \t]*$")
# Raw strings and block comments, which may span lines; a line comment; other literals, which may hold those.
_NOT_CODE = re.compile(
    rb"""R"([^\s()\\]{0,16})\(.*?\)\1"|/\*.*?(?:\*/|\Z)|//[^\r\n]*|"(?:\\.|[^"\\\r\n])*"|(?<!\w)'(?:\\.|[^'\\\r\n])*'""",
    re.DOTALL,
)
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class _Marked:
    start: int  # this and the next enclose the code that a value replaces
    end: int
    whole_line: bool


class MarkedSource:
    def __init__(self, content: bytes, name: str) -> None:
        if b"\0" in content:
            raise InputError(f"{name} is in UTF-16, or is not text.", "Save it as UTF-8.")
        self._content, self._name = content, name
        self._marked: dict[str, _Marked] = {}
        masked = _NOT_CODE.sub(_mask, content)
        line_start = len(_BOM) if content.startswith(_BOM) else 0
        for line in masked[line_start:].splitlines(keepends=True):
            self._read_line(line_start, line.rstrip(b"\r\n"))
            line_start += len(line)

    def _read_line(self, offset: int, masked: bytes) -> None:
        comment = masked.find(b"//")
        marker = comment >= 0 and _MARKER.search(self._content[offset + comment : offset + len(masked)])
        code = masked[:comment].rstrip(b" \t\x01")
        if not marker or not code.strip(b" \t\x01"):
            return
        if marker[1]:
            indent = len(code) - len(code.lstrip(b" \t\x01"))
            key, place = marker[1].replace(b" ", b""), _Marked(offset + indent, offset + len(code), True)
        elif (words := re.findall(rb"\w+", code.partition(b"=")[0])) and b"=" in code:
            key, place = words[-1], _Marked(offset + code.index(b"=") + 1, offset + len(code), False)
        else:
            return
        self._marked.setdefault(key.decode(errors="replace"), place)

    def check_keys(self, keys: set[str]) -> None:
        if unknown := sorted(key for key in keys if key.replace(" ", "") not in self._marked):
            raise InputError(
                f"No line of {self._name} is marked for {', '.join(map(repr, unknown[:10]))}.",
                f"Its marked lines have: {', '.join(self._marked)}."
                if self._marked
                else "End a line with `// tunable`, for the name before its =, or with `// tunable: NAME`.",
            )

    def with_values(self, config: Config) -> bytes:
        """The markers stay, so that the result can be tuned again."""
        content = self._content
        edits = [(self._marked[key.replace(" ", "")], cpp_text(value)) for key, value in config.items()]
        for place, text in sorted(edits, key=lambda edit: -edit[0].start):
            content = (
                content[: place.start] + (text if place.whole_line else f" {text};").encode() + content[place.end :]
            )
        return content


def _mask(match: re.Match[bytes]) -> bytes:
    """The same length and lines. A line comment stays; a block comment turns to \\x01, a literal to \\x02."""
    text = match[0]
    if text.startswith(b"//"):
        return text
    return re.sub(rb"[^\r\n]", b"\x01" if text.startswith(b"/*") else b"\x02", text)


def cpp_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
