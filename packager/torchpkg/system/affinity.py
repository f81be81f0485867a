"""The CPUs that this process was given, which OpenMP hides when it binds threads."""

import ctypes
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_BINDING_VARIABLES = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY")
_MAPPED_RUNTIME = re.compile(rb" (/.*/lib(?:gomp|omp|iomp5)\b[^/\n]*\.so[.0-9]*)$", re.MULTILINE)


def allowed_cpus() -> set[int]:
    """Under OMP_PROC_BIND, `import torch` narrows the calling thread to the first of OpenMP's places."""
    own = os.sched_getaffinity(0)
    if any(name in os.environ for name in _BINDING_VARIABLES):
        for runtime in set(_MAPPED_RUNTIME.findall(Path("/proc/self/maps").read_bytes())):
            if own in (places := _places_of(os.fsdecode(runtime))):
                own = own.union(*places)
    return own


def _places_of(runtime: str) -> list[set[int]]:
    library = ctypes.CDLL(runtime)
    if not hasattr(library, "omp_get_num_places"):  # before GCC 6
        return []
    places = []
    for place in range(library.omp_get_num_places()):
        cpus = (ctypes.c_int * library.omp_get_place_num_procs(place))()
        library.omp_get_place_proc_ids(place, cpus)
        places.append(set(cpus))
    return places


@contextmanager
def unbound() -> Iterator[None]:
    """For starting a program, which inherits the CPUs of the thread that starts it."""
    own, allowed = os.sched_getaffinity(0), allowed_cpus()
    if own == allowed:
        yield
        return
    os.sched_setaffinity(0, allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, own)
