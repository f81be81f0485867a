"""One runner's process for many models, since libtorch takes seconds to start under QEMU."""

from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.launch import launcher_for


class Served:
    def __init__(self, sdk, quiet=False, cpu=None):
        self._runner = RunnerProcess(sdk, launcher_for(sdk, cpu=cpu), quiet=quiet)

    def open(self, model, **options):
        self._runner.open({"model": model, "threads": 2, **options})

    def run(self, *arguments, method="", **keywords):
        return self._runner.run(arguments, keywords, method)

    def request(self, command, **options):
        return self._runner.request(command, options).report

    def optimization(self):
        return self.request("describe")["optimization"]

    def operators_in(self, *arguments):
        """The names of all that a call on these arguments runs."""
        profile = self._runner.request("profile", {"iterations": 1}, arguments).report["profile"]
        return {row["name"] for row in profile["operators"]}

    def answer_to_example(self):
        return self._runner.request("run").value
