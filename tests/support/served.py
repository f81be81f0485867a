"""One runner's process for many models, since libtorch takes seconds to start under QEMU."""

from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.launch import launcher_for


class Served:
    def __init__(self, sdk, quiet=False):
        self._runner = RunnerProcess(sdk, launcher_for(sdk), quiet=quiet)

    def open(self, model, **options):
        self._runner.open({"model": model, "threads": 2, **options})

    def run(self, *arguments, method="", **keywords):
        return self._runner.run(arguments, keywords, method)

    def request(self, command, **options):
        return self._runner.request(command, options).report

    def answer_to_example(self):
        return self._runner.request("run").value
