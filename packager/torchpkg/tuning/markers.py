"""The lines of a C++ file that are marked `// tunable`, by msKL's rules.

Whatever is not a marked line's code keeps its bytes, in any encoding.
"""

import re
from dataclasses import dataclass

from torchpkg.errors import InputError
from torchpkg.system.user_files import decode_source, encode_source
from torchpkg.tuning.space import Config, Value

_MARKER = re.compile(r"//[ \t]*tunable[ \t]*(?::[ \t]*(\S.*?))?[ \t]*$", re.ASCII)
# Raw strings and block comments, which may span lines; a line comment; other literals, which may hold those.
_NOT_CODE = re.compile(
    r"""R"([^\s()\\]{0,16})\(.*?\)\1"|/\*.*?(?:\*/|\Z)|//[^\r\n]*|"(?:\\.|[^"\\\r\n])*"|(?<!\w)'(?:\\.|[^'\\\r\n])*'""",
    re.DOTALL | re.ASCII,
)


@dataclass(frozen=True)
class _Marked:
    start: int  # this and the next enclose the code that a value replaces
    end: int
    whole_line: bool


class MarkedSource:
    def __init__(self, content: bytes, name: str) -> None:
        if b"\0" in content:
            raise InputError(f"{name} is in UTF-16, or is not text.", "Save it as UTF-8.")
        self._text, self._name = decode_source(content), name
        self._byte_order_mark = content.removesuffix(encode_source(self._text))  # if any; the result keeps it
        self._marked: dict[str, _Marked] = {}
        for line in re.finditer(r"[^\r\n]+", _NOT_CODE.sub(_mask, self._text)):
            self._read_line(line.start(), line[0])

    def _read_line(self, offset: int, masked: str) -> None:
        comment = masked.find("//")
        marker = comment >= 0 and _MARKER.search(self._text[offset + comment : offset + len(masked)])
        code = masked[:comment].rstrip(" \t\x01")
        if not marker or not code.strip(" \t\x01"):
            return
        if marker[1]:
            indent = len(code) - len(code.lstrip(" \t\x01"))
            key, place = marker[1].replace(" ", ""), _Marked(offset + indent, offset + len(code), True)
        elif (words := re.findall(r"\w+", code.partition("=")[0], re.ASCII)) and "=" in code:
            key, place = words[-1], _Marked(offset + code.index("=") + 1, offset + len(code), False)
        else:
            return
        self._marked.setdefault(encode_source(key).decode(errors="replace"), place)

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
        source = self._text
        edits = [(self._marked[key.replace(" ", "")], cpp_text(value)) for key, value in config.items()]
        for place, text in sorted(edits, key=lambda edit: -edit[0].start):
            source = source[: place.start] + (text if place.whole_line else f" {text};") + source[place.end :]
        return self._byte_order_mark + encode_source(source)


def _mask(match: re.Match[str]) -> str:
    """The same length and lines. A line comment stays; a block comment turns to \\x01, a literal to \\x02."""
    text = match[0]
    if text.startswith("//"):
        return text
    return re.sub(r"[^\r\n]", "\x01" if text.startswith("/*") else "\x02", text)


def cpp_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
