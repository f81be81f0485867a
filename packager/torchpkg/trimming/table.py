"""A choice as C++: what cpp/trim/table.h declares, and the functions that take the place of libtorch's own."""

from collections.abc import Iterator

from torchpkg.trimming.choose import Choice
from torchpkg.trimming.kernels import Kernel, name_of
from torchpkg.trimming.parts import Part


def table_of(choice: Choice, command: str) -> str:
    """`command` is the `torchpkg bundle` line that made the choice, without its output."""
    return "\n".join(_lines(choice, command)) + "\n"


def _lines(choice: Choice, command: str) -> Iterator[str]:
    yield '#include "trim/table.h"\nusing Key = c10::DispatchKey;\nextern "C" {\n#pragma GCC visibility push(default)'
    yield from (f"void {kernel.boxed}(), {kernel.unboxed}();" for kernel in choice.kernels)
    for symbol, part in choice.refused_functions.items():
        yield f"void {symbol}() {{ torchpkg_trim::Refuse({_text(part.operator or part.name)}, {_cure(part)}); }}"
    yield from (f"bool {symbol}() {{ return false; }}" for symbol in choice.false_functions)
    yield f"#pragma GCC visibility pop\n}}\nnamespace torchpkg_trim {{\nconst char kCommand[] = {_text(command)};"

    # A few kernels take plain integers where their operator has symbolic ones, and the dispatcher converts.
    kernels = [_row(k, f"{k.boxed}, {k.unboxed}, {int('6SymInt' in k.unboxed)}, nullptr") for k in choice.kernels]
    kernels += [
        _row(kernel, f"nullptr, nullptr, 0, {_cure(part) if part else _text(name_of(kernel.operator))}")
        for kernel, part in choice.refused.items()
    ]
    fallbacks = [f"{{Key::{key}, true, {_cure(part)}}}" for part in choice.without for key in part.refused_keys]
    fallbacks += [f"{{Key::{key}, false, nullptr}}" for part in choice.without for key in part.skipped_keys]
    for kind, rows in (("Kernel", kernels), ("Fallback", fallbacks)):
        yield f"const size_t k{kind}Count = {len(rows)};\nconst {kind} k{kind}s[] = {{"
        yield from (f"  {row}," for row in rows or ["{}"])
        yield "};"
    yield "}"


def _row(kernel: Kernel, rest: str) -> str:
    name, _, overload = kernel.operator.partition(".")
    return f"{{{_text(name)}, {_text(overload)}, Key::{kernel.key}, {rest}}}"


def _cure(part: Part) -> str:
    return _text(part.operator) if part.operator else "nullptr"


def _text(text: str) -> str:
    plain = (chr(byte) if chr(byte).isascii() and chr(byte).isalnum() else f"\\{byte:03o}" for byte in text.encode())
    return f'"{"".join(plain)}"'
