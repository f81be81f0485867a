"""Progress and warnings. They go to a logger, which the command line sends to stderr."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("torchpkg")

_HEARTBEAT_SECONDS = 10


@contextmanager
def step(title: str) -> Iterator[None]:
    """Announce a step, and keep showing that it is alive until it ends."""
    log.info("%s", title)
    started = time.monotonic()
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(_HEARTBEAT_SECONDS):
            log.info("  %s: %.0f s", title, time.monotonic() - started)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
