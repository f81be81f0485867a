"""One command's SSH session with a board: its facts, and shell code run there. session.sh is the other end."""

import itertools
import os
import re
import secrets
import shlex
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from torchpkg.errors import BoardError, InputError
from torchpkg.remote.ssh import Ssh, as_one_line, ssh_to
from torchpkg.system import process
from torchpkg.system.progress import log

MAKE_ROOM = "Free some, or run `torchpkg clean --host {}`, or name another folder there in TORCHPKG_HOST_CACHE."

_BEAT_SECONDS, _SILENCE_SECONDS, _LEAVING_SECONDS = 5, 60, 5
_SSH_FAILED, _KILLED_BY_SIGNAL = 255, 128
_SYSTEM_FILE = re.compile(r"/(proc|sys)(/\w[\w-]*)+")
# A job is on record while it runs, so that the session's end can stop it. On ARM, oneDNN leaves a map for perf.
_JOB = """exec 3<&0
{command} <&3 3<&- &
record={work}/jobs/{number}.$!
true >"$record" || {{ kill -9 $!; exit 1; }}
wait $! 2>/dev/null
status=$?
rm -f "$record" /tmp/perf-$!.map
[ -d {work}/jobs ] || exit 255
exit $((status == 255 ? 1 : status))"""


class SshSession:
    def __init__(self, host: str, ssh: Ssh, folder: Path) -> None:
        self.host, self._ssh, self._folder = host, ssh, folder
        self.system = folder / "system"  # a copy of the few files of /proc and /sys that describe a machine
        self.facts: dict[str, str] = {}
        # Whatever a login script prints comes before this.
        self._mark = f"torchpkg-{secrets.token_hex(8)}"
        self._numbers = itertools.count()
        self._attached: dict[int, int] = {}  # each job's number, by the process ID of its ssh
        self._lease: subprocess.Popen[str] | None = None

    @property
    def work(self) -> str:
        """Within the cache, where every call starts. It is gone when the session ends."""
        return self.facts["work"]

    def shell(self, script: str, *, feed: Callable[[IO[bytes]], None] | None = None) -> str:
        """Our own steps, which must succeed. Gives what they print."""
        with self.printed_by(script, feed=feed) as printed:
            return printed.read().decode(errors="replace")

    @contextmanager
    def printed_by(self, script: str, *, feed: Callable[[IO[bytes]], None] | None = None) -> Iterator[IO[bytes]]:
        with self._called(f"set -e\n{script}", feed, 24 * 3600) as (finished, printed):
            if finished.status != 0:
                is_full = re.search("No space left|quota exceeded|Wrote only|short write", finished.stderr)
                raise BoardError(
                    f"{self.host} has no space left in {self.facts['cache']}."
                    if is_full
                    else f"On {self.host}, a step {finished.ending}:\n{finished.tail}",
                    MAKE_ROOM.format(self.host) if is_full else f"`torchpkg clean --host {self.host}` starts afresh.",
                    "disk_full" if is_full else None,
                )
            yield printed

    def job(self, command: Sequence[str], number: int | None = None) -> str:
        """Shell code that runs the command, as the last step of a script."""
        return _JOB.format(command=shlex.join(command), work=shlex.quote(self.work), number=number)

    def run(self, command: Sequence[str], before: str, timeout: float) -> process.Finished:
        """`before` is shell code. The status is as a local process would have it."""
        number = next(self._numbers)
        log.debug("On %s: %s", self.host, shlex.join(command))
        try:
            with self._called(f"{before}\n{self.job(command, number)}", None, timeout) as (finished, printed):
                status = _KILLED_BY_SIGNAL - finished.status if finished.status > _KILLED_BY_SIGNAL else finished.status
                return process.Finished(status, printed.read().decode(errors="replace"), finished.stderr)
        except (process.TimedOut, process.OutOfTime):
            self._kill(number)
            raise

    def attach(
        self, command: Sequence[str], before: str, ours: socket.socket, theirs: socket.socket, stderr: int | None
    ) -> "subprocess.Popen[str]":
        """Starts a command whose input and output are the socket."""
        child = process.start(self._ssh.later, stdin=theirs, stdout=theirs, stderr=stderr)
        number = self._attached[child.pid] = next(self._numbers)
        theirs.close()
        with suppress(OSError):
            ours.sendall(self._line(f"{before}\n{self.job(command, number)}"))
            with ours.makefile("rb", buffering=0) as unbuffered:
                if self._skip_to_mark(unbuffered):
                    return child
        child.wait()
        raise self.lost()

    def kill_attached(self, child: "subprocess.Popen[str]") -> None:
        """The end of its ssh does not reach a command that is busy."""
        self._kill(self._attached[child.pid])

    def _kill(self, number: int) -> None:
        with process.until(None):
            records = f"{shlex.quote(self.work)}/jobs/{number}.*"
            self.shell(f'for job in {records}; do kill -9 "${{job##*.}}" || true; done')

    def check_connection(self) -> None:
        """For a caller whose own call has failed."""
        self.shell("true")

    def lost(self, said: str = "") -> BoardError:
        said = self._last_words(said)
        if "ready" in self.facts:
            cause, cure = (
                f"The connection to {self.host} was lost",
                "Check the network and the machine, and run the command again.",
            )
        else:
            cause, cure = f"Cannot connect to {self.host}", f"Check that `ssh {self.host} sh -c true` works."
        return BoardError(f"{cause}:\n{said}" if said else f"{cause}.", cure, "connection")

    def _last_words(self, otherwise: str = "") -> str:
        """Those of the first connection, and of session.sh."""
        return process.Finished(0, "", (self._folder / "errors").read_text(errors="replace") or otherwise).tail

    def _line(self, script: str) -> bytes:
        folder, work = shlex.quote(self.facts["cache"]), shlex.quote(self.work)
        return as_one_line(f"umask 077; cd {folder} && [ -d {work}/jobs ] || exit 255; echo {self._mark}\n{script}")

    def _skip_to_mark(self, stream: IO[bytes] | socket.SocketIO) -> bool:
        return any(line.endswith(f"{self._mark}\n".encode()) for line in iter(stream.readline, b""))

    @contextmanager
    def _called(
        self, script: str, feed: Callable[[IO[bytes]], None] | None, timeout: float
    ) -> Iterator[tuple[process.Finished, IO[bytes]]]:
        if self._lease is None or self._lease.poll() is not None:
            raise self.lost()
        reading, writing = os.pipe()
        with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
            with process.running(self._ssh.later, stdin=reading, stdout=printed, stderr=errors) as child:
                os.close(reading)
                was_fed = False
                with suppress(BrokenPipeError), os.fdopen(writing, "wb") as stream:
                    stream.write(self._line(script))
                    if feed:
                        feed(stream)
                    stream.flush()
                    was_fed = True
                status = process.wait(child, f"The program on {self.host}", timeout).status
            printed.seek(0)
            errors.seek(0)
            said = errors.read().decode(errors="replace")
            if status == _SSH_FAILED or status < 0 or not self._skip_to_mark(printed):
                raise self.lost(said)
            # tar may stop reading at the archive's end, but then that has been written.
            yield process.Finished(status or int(not was_fed), "", said), printed

    @contextmanager
    def lasting(self) -> Iterator[None]:
        arguments = shlex.join([self._mark, os.environ.get("TORCHPKG_HOST_CACHE", ""), str(_SILENCE_SECONDS)])
        script = f"set -- {arguments}\n{Path(__file__).with_suffix('.sh').read_text()}"
        ours, theirs = socket.socketpair()
        ended = threading.Event()
        with ours, theirs, (self._folder / "errors").open("wb") as errors:
            ours.setblocking(True)
            # It keeps the terminal, on which ssh may ask about a host's key or for a password.
            lease = self._lease = process.start(
                self._ssh.first, stdin=theirs, stdout=theirs, stderr=errors, start_new_session=False
            )
            theirs.close()
            try:
                with suppress(OSError):
                    ours.sendall(as_one_line(script))
                    self._read_facts(ours)
                self._require_readiness(lease)
                threading.Thread(target=_beat, args=(ours, ended), daemon=True).start()
                yield
            finally:
                ended.set()
                with suppress(OSError, subprocess.TimeoutExpired):
                    ours.shutdown(socket.SHUT_WR)
                    lease.wait(_LEAVING_SECONDS if "ready" in self.facts else 0)
                lease.kill()
                lease.wait()

    def _read_facts(self, connection: socket.socket) -> None:
        key = ""
        with connection.makefile("rb") as lines:
            for line in map(os.fsdecode, lines):
                if not line.startswith(f"{self._mark} "):
                    if key:
                        self.facts[key] = self.facts.get(key, "") + line
                    continue
                word, _, value = line.removeprefix(f"{self._mark} ").removesuffix("\n").partition(" ")
                if word == "waiting" and word not in self.facts:
                    log.info("Waiting for another torchpkg on %s, process %s there", self.host, value)
                # These two have their value in the lines that follow.
                key = value if word == "file" else word if word == "glibc" else ""
                self.facts[word] = value
                if word == "ready":
                    break
        for name in filter(_SYSTEM_FILE.fullmatch, self.facts):
            (self.system / name[1:]).parent.mkdir(parents=True, exist_ok=True)
            (self.system / name[1:]).write_bytes(os.fsencode(self.facts[name]))

    def _require_readiness(self, lease: "subprocess.Popen[str]") -> None:
        if "ready" in self.facts:
            return
        with suppress(subprocess.TimeoutExpired):
            lease.wait(_LEAVING_SECONDS)
        if "lacks" in self.facts:
            raise InputError(f"{self.host} has no {self.facts['lacks']}.", "Install it there.")
        if "unusable" in self.facts:
            said = self._last_words()
            raise BoardError(
                f"On {self.host}, {self.facts['unusable']} cannot be written, or is another user's.\n{said}".strip(),
                "Make room there, or name another folder there in TORCHPKG_HOST_CACHE.",
            )
        raise self.lost()


def _beat(connection: socket.socket, ended: threading.Event) -> None:
    """A board cannot otherwise tell a pulled cable from a long measurement."""
    with suppress(OSError):
        while not ended.wait(_BEAT_SECONDS):
            connection.sendall(b"\n")


@contextmanager
def open_session(host: str) -> Iterator[SshSession]:
    # Not in the cache or TMPDIR: a socket's path may have only 107 bytes.
    with tempfile.TemporaryDirectory(prefix="torchpkg-", dir="/tmp") as folder:
        session = SshSession(host, ssh_to(host, Path(folder, "ssh")), Path(folder))
        with session.lasting():
            yield session
