"""The kernels that PyTorch's generated files register, each with the two functions through which it is called."""

import re
from collections.abc import Iterable

import msgspec

# One function registers all kernels of such a file, so a linker can leave out none of them.
GENERATED = re.compile(r"/(Register(?!Schema|Functionalization|\w*(Lazy|OpContext))\w+|ADInplaceOrViewType\w*)\.cpp")

_STATEMENT = re.compile(
    r"^TORCH_LIBRARY_IMPL\((?P<space>\w+), (?P<key>\w+), m\)"
    r'|\bm\.impl\((?:"(?P<operator>[\w:.]+)",\s*TORCH_FN\((?:\w+::)*(?P<function>\w+)\))?',
    re.MULTILINE,
)
_ENTRY = re.compile(r"_ZN3c104impl(31make_boxed_from_unboxed_functor|28wrap_kernel_functor_unboxed_)\w+4callE\w+")
_WRAPPED = re.compile(r"(?:12_GLOBAL__N_1)+L?(\d+)")


class Kernel(msgspec.Struct, frozen=True, array_like=True):
    operator: str  # such as aten::add.Tensor
    key: str  # the dispatcher's
    boxed: str  # symbols
    unboxed: str


def name_of(operator: str) -> str:
    return operator.partition(".")[0]


def kernels_of(source: str, local_symbols: Iterable[str]) -> list[Kernel] | None:
    """None if the file registers anything in another way than the generator's usual one."""
    entries: dict[tuple[str, bool], str] = {}
    for symbol in local_symbols:
        if (entry := _ENTRY.fullmatch(symbol)) and (wrapped := _WRAPPED.search(symbol)):
            entries[symbol[wrapped.end() :][: int(wrapped[1])], "unboxed_functor" in entry[1]] = symbol
    kernels, block = [], None
    for statement in _STATEMENT.finditer(source):
        if statement["key"]:
            block = statement
            continue
        boxed, unboxed = (entries.get((statement["function"], is_boxed)) for is_boxed in (True, False))
        if not (block and boxed and unboxed):
            return None
        operator = (
            statement["operator"] if "::" in statement["operator"] else f"{block['space']}::{statement['operator']}"
        )
        kernels.append(Kernel(operator, block["key"], boxed, unboxed))
    return kernels
