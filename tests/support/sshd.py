"""A real sshd on loopback, as a board that has BusyBox and nothing else on its PATH."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.commands import require, run, unavailable

PROGRAMS = "sh tar cat df du env id mkdir mv rm sha256sum sleep sync uname"


@dataclass(frozen=True)
class Board:
    folder: Path
    server: subprocess.Popen

    @property
    def cache(self):
        return self.folder / "home 家's" / f".cache/torchpkg-{os.getuid()}"

    @property
    def ssh(self):
        return f"ssh -F {shlex.quote(str(self.folder / 'ssh_config'))}"

    def logins(self):
        return (self.folder / "log").read_text().count("Accepted publickey")

    def kept(self):
        return {path.name: path.stat().st_ino for path in self.cache.glob("files/*")}

    def processes(self):
        """Those that a session has started, and that still run."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if (entry / "cwd").resolve(strict=True).is_relative_to(self.cache.resolve()):
                    found.append((entry / "cmdline").read_bytes())
            except OSError:
                continue
        return found

    def drop_connections(self):
        def kill_sessions_under(pid):
            for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
                if Path(f"/proc/{child}/comm").read_text().startswith("sshd"):
                    kill_sessions_under(child)
                    os.kill(child, signal.SIGKILL)

        kill_sessions_under(self.server.pid)

    def is_tidy(self):
        return not self.processes() and not list(self.cache.glob("work/*"))

    @contextmanager
    def having(self, program, script):
        """With a shell script in that program's place."""
        path = self.folder / "first" / program
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        try:
            yield
        finally:
            path.unlink()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def serving(folder):
    sshd = shutil.which("sshd", path="/usr/sbin:/usr/bin") or unavailable("sshd is not installed")
    require("busybox")
    home = folder / "home 家's"
    for name in (folder / "bin", folder / "first", home):
        name.mkdir()
    for name in PROGRAMS.split():
        (folder / "bin" / name).symlink_to(shutil.which("busybox"))
    (home / ".bashrc").write_text("printf 'Welcome, with no line end'\n")
    for key in ("host", "user", "stranger"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
        f'SetEnv "HOME={home}" PATH={folder}/first:{folder}/bin OMP_WAIT_POLICY=PASSIVE\n'
    )
    keys = {name: (folder / f"{name}.pub").read_text() for name in ("host", "stranger")}
    (folder / "known_hosts").write_text(f"board {keys['host']}impostor {keys['stranger']}")
    (folder / "ssh_config").write_text(
        "Host behind\nProxyJump board\nHost impostor\nHostKeyAlias impostor\nHost unknown\nHostKeyAlias unknown\n"
        f"Host *\nHostName 127.0.0.1\nPort {port}\nHostKeyAlias board\nUser {getpass.getuser()}\nBatchMode yes\n"
        f"IdentityFile {folder}/user\nIdentitiesOnly yes\nUserKnownHostsFile {folder}/known_hosts\n"
    )
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    with subprocess.Popen([sshd, "-D", "-f", folder / "sshd_config", "-E", folder / "log"]) as server:
        try:
            eventually(lambda: (folder / "log").exists() and "Server listening" in (folder / "log").read_text())
            yield Board(folder, server)
        finally:
            server.terminate()
