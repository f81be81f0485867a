"""The user's ssh. One connection carries all of a command's calls, so that a password or a key is asked for once."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system import process

# All that the login shell sees, whether it is bash, csh or fish. The script is the first line of the input.
_READ_SCRIPT = """sh -c 'read -r script && eval "$(printf %b "$script")"'"""
# ssh puts the name into a ProxyCommand as it is. Releases from 9.6 refuse much the same.
_UNSAFE_IN_HOST = re.compile(r"""^-|@-|^@|@$|[\s\x00-\x1f\x7f'`"$\\;&<>|(){}*?!#]""")
_CONNECT_SECONDS = 20
_KEEP_ALIVE_SECONDS = 10


@dataclass(frozen=True)
class Ssh:
    first: tuple[str, ...]  # the command that opens the connection
    later: tuple[str, ...]


def ssh_to(host: str, control_socket: Path) -> Ssh:
    if not host or _UNSAFE_IN_HOST.search(host):
        raise InputError(
            f"--host {host!r} is not a machine's name.", "Write it as for ssh: BOARD or USER@BOARD.", "bad_option"
        )
    if command := os.environ.get("TORCHPKG_SSH"):
        program: tuple[str, ...] = ("sh", "-c", f'{command} "$@"', "TORCHPKG_SSH")
    elif shutil.which("ssh"):
        program = ("ssh",)
    else:
        raise InputError("--host needs ssh, which is not on PATH.", "Install openssh-client, or set TORCHPKG_SSH.")
    printed = process.run([*program, "-G", host], check=False).stdout
    settings = dict(line.partition(" ")[::2] for line in printed.splitlines())
    if "hostname" not in settings:  # it is not OpenSSH, so it gets no options
        return Ssh((*program, host, _READ_SCRIPT), (*program, host, _READ_SCRIPT))

    # Nothing here touches authentication or host keys.
    options = ["-T", "-oClearAllForwardings=yes"]
    options += ["-oRemoteCommand=none"] if "remotecommand" in settings else []
    options += [f"-oConnectTimeout={_CONNECT_SECONDS}"] if settings.get("connecttimeout", "none") == "none" else []
    # With Debian's 300 s under BatchMode, a pulled cable would take a quarter of an hour to show.
    if not 0 < int(settings.get("serveraliveinterval", 0)) <= _KEEP_ALIVE_SECONDS:
        options.append(f"-oServerAliveInterval={_KEEP_ALIVE_SECONDS}")
    is_open = "controlpath" in settings and process.run([*program, "-Ocheck", host], check=False).status == 0
    options += [] if is_open else [f"-oControlPath={control_socket}", "-oControlPersist=no"]
    return Ssh(
        (*program, *options, f"-oControlMaster={'no' if is_open else 'yes'}", host, _READ_SCRIPT),
        (*program, *options, "-oControlMaster=no", host, _READ_SCRIPT),
    )


def as_one_line(script: str) -> bytes:
    """In plain ASCII, for `printf %b`. No locale and no line end can then change it."""
    return re.sub(rb"[^!-\[\]-~]", lambda byte: b"\\0%03o" % ord(byte[0]), os.fsencode(script)) + b"\n"
