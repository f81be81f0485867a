"""One runner's process for many models, since libtorch takes seconds to start under QEMU."""

import json

from torchpkg.runner.connection import start_child
from torchpkg.runner.options import encode_options
from torchpkg.sdk.launch import launcher_for


class Served:
    def __init__(self, sdk, stderr=None):
        self._connection = start_child(sdk, launcher_for(sdk), "it is a test", stderr).connection

    def open(self, model, **options):
        self._connection.open(encode_options({"model": model, "threads": 2, **options}))

    def run(self, *arguments, method="", **keywords):
        return self._connection.run(arguments, keywords, method)

    def request(self, command, **options):
        return json.loads(self._connection.request(command, encode_options(options), ())[0])

    def answer_to_example(self):
        return self._connection.request("run", [], ())[1]
