"""Conan homes, a real conan_server on loopback, and a relay that can cut an upload."""

import json
import socket
import socketserver
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

from support.commands import SCRIPTS, run

USER, PASSWORD = "builder", "right-s3cret"

_SERVER_CONF = f"""[server]
jwt_secret: {"j" * 32}
jwt_expire_minutes: 120
ssl_enabled: False
port: {{port}}
public_port:
host_name: 127.0.0.1
authorize_timeout: 1800
disk_storage_path: ./data
disk_authorize_timeout: 1800
updown_secret: {"u" * 32}
[write_permissions]
*/*@*/*: {USER}
[read_permissions]
*/*@*/*: *
[users]
{USER}: {PASSWORD}
"""
# The conan_server command would listen on every interface.
_LAUNCH = """import sys
from conans.server.launcher import ServerLauncher
ServerLauncher(server_dir=sys.argv[1]).server.run(host="127.0.0.1")"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Home:
    """An empty Conan home, with no profile and no remote but the given one."""

    def __init__(self, folder, url=None):
        self.folder = folder
        self.env = {"CONAN_HOME": str(folder)}
        folder.mkdir()
        remotes = [{"name": "team", "url": url, "verify_ssl": True}] if url else []
        (folder / "remotes.json").write_text(json.dumps({"remotes": remotes}))
        settings = ["core.gzip:compresslevel=1", "core.upload:retry=0", "core.net.http:max_retries=0"]
        (folder / "global.conf").write_text("\n".join(settings))

    def conan(self, *arguments, **options):
        return run(SCRIPTS / "conan", *arguments, env=self.env, **options)

    def be_an_arm_machine(self):
        """What `conan profile detect` writes on Debian 12 for arm64."""
        settings = "arch=armv8 build_type=Release compiler=gcc compiler.cppstd=gnu17 compiler.libcxx=libstdc++11"
        (self.folder / "profiles").mkdir(exist_ok=True)
        lines = ["[settings]", *settings.split(), "compiler.version=12", "os=Linux"]
        (self.folder / "profiles/default").write_text("\n".join(lines))
        return self


@contextmanager
def conan_server(folder):
    # Its files would overwrite those of the conan package, so it has an environment of its own.
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    run(sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "--quiet", "conan-server")
    port = free_port()
    (folder / "server.conf").write_text(_SERVER_CONF.format(port=port))
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(
            [folder / "venv/bin/python", "-c", _LAUNCH, folder], stdout=log, stderr=log, cwd=folder
        )
    try:
        for _ in range(300):
            assert server.poll() is None, (folder / "log").read_text()
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield port
    finally:
        server.kill()
        server.wait()


@contextmanager
def cutting_relay(port, most_bytes):
    """Passes traffic on to that port, but drops a connection once it has sent `most_bytes`."""

    def copy(source, destination, most):
        with suppress(OSError):
            while most > 0 and (block := source.recv(1 << 16)):
                destination.sendall(block)
                most -= len(block)
        for end in (source, destination):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                replies = threading.Thread(target=copy, args=(upstream, self.request, float("inf")))
                replies.start()
                copy(self.request, upstream, most_bytes)
                replies.join()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()
