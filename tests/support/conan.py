"""Conan homes, SDKs with no libraries, a real conan_server on loopback, and a relay that can cut an upload."""

import json
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import msgspec

from support.commands import ROOT, SCRIPTS, run
from torchpkg import Sdk
from torchpkg.publish.consumer import conan_arch
from torchpkg.publish.variant import variant_of
from torchpkg.sdk.manifest import MANIFEST_PATH, read_manifest

# A manifest as format 1 was first written, with its list of files cut short. It must open for ever.
MANIFEST = read_manifest(ROOT / "tests/data/manifest-format-1.json")
KML = {"blas": "kml", "blas_variant": "sve-gcc"}
FIRST_REVISION = "e8113b4f334747954e7d1759431cac01"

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


def manifest_with(blas_file=None, pytorch=None, **changes):
    """`blas_file` is the hash of a BLAS that the user brought; `pytorch` changes that input."""
    replace = msgspec.structs.replace
    inputs = [replace(each, **(pytorch or {})) if each.name == "pytorch" else each for each in MANIFEST.inputs]
    if blas_file:
        inputs.append(replace(inputs[0], name="blas", source="local file libblas.so", sha256=blas_file))
    return replace(MANIFEST, inputs=tuple(inputs), **changes)


def hollow_sdk(folder, files=None, **changes):
    """A manifest and pkg-config files, which is all that the recipe reads."""
    manifest = manifest_with(**changes)
    first = {"lib/pkgconfig/torch.pc": (ROOT / "tests/data/first-torch.pc").read_bytes()}
    for name, content in (first | {MANIFEST_PATH: manifest.encode()} | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Sdk(folder, manifest)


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
        settings = [
            "core.gzip:compresslevel=1",
            "core.upload:retry=0",
            "core.download:retry=0",
            "core.net.http:max_retries=0",
        ]
        (folder / "global.conf").write_text("\n".join(settings))

    def conan(self, *arguments, **options):
        return run(SCRIPTS / "conan", *arguments, env=self.env, **options)

    def export(self, sdk, label=None, first_recipe=False):
        """Gives the package's full reference. `first_recipe` is the one that the first release published with."""
        variant, recipe = variant_of(sdk.manifest, label), self.folder / "recipe/conanfile.py"
        recipe.parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / ("tests/data/first-recipe.txt" if first_recipe else "conan/conanfile.py"), recipe)
        arguments = [*variant.naming, *variant.option_flags, f"-s=arch={conan_arch(sdk.manifest.arch)}", "-f=json"]
        environment = self.env | {"TORCHPKG_PUBLISHED_SDK": str(sdk.path)}
        exported = run(SCRIPTS / "conan", "export-pkg", recipe, *arguments, env=environment)
        node = json.loads(exported.stdout)["graph"]["nodes"]["0"]
        return f"{variant.reference}#{node['rrev']}:{node['package_id']}#{node['prev']}"

    def install(self, *options, reference="libtorch-arm64/2.5"):
        """Gives the full reference of the package that a consumer gets."""
        installed = self.conan("install", f"--requires={reference}", *options, "-f=json", cwd=self.folder)
        node = json.loads(installed.stdout)["graph"]["nodes"]["1"]
        return f"{node['ref']}:{node['package_id']}#{node['prev']}"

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
