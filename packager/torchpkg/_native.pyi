from enum import Enum
from typing import Any

USUAL_SHARE: float
WINOGRAD_POINTS: int
WORK_PER_NUMBER: int
ROWS_PER_WEIGHT_LOAD: int
LEAST_NARROW_GROUP: int
LEAST_TASK_WORK: int

class Comparison:
    agrees: bool
    same_structure: bool
    max_abs: float
    relative: float
    detail: str
    def __init__(self, actual: tuple[Any, ...], expected: tuple[Any, ...], share: float, /) -> None: ...

class Scope(Enum):
    COMMAND = ...
    PROCESS = ...
    MODEL = ...
    CALL = ...
    REQUEST = ...

class Option:
    name: str
    key: str | None
    value: str | None
    scope: Scope
    is_comma_list: bool

class Connection:
    is_first_version: bool
    def open(self, options: list[bytes], /) -> None: ...
    def run(self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None = None, method: str = "", /) -> Any: ...
    def request(self, command: str, options: list[bytes], arguments: tuple[Any, ...], /) -> tuple[str, Any]: ...

class Kernel:
    name: str
    precision: str
    needs: str
    number_bytes: int
    tile_rows: int
    panel_columns: int
    slice_depth: int
    multiply_adds: float

def product_kernels() -> list[Kernel]: ...
def is_worth_sharing(work: int, threads: int, /) -> bool: ...
def uses_winograd(channels: int, filters: int, images: int, height: int, width: int, /) -> bool: ...
def options() -> list[Option]: ...
def usage() -> str: ...
def open_library(path: bytes, /) -> Connection: ...
def open_socket(descriptor: int, /) -> Connection: ...
