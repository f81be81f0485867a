"""Saves a planned model, runs it in each precision, and shrinks it if it went wrong."""

import contextlib
import copy
import dataclasses
import functools
import importlib.util
import itertools
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn

from random_models import reference
from random_models.plan import plan_for

PRECISIONS = ("fp32", "fp16", "bf16", "int8")
_modules = itertools.count()


def built(plan, folder):
    """From a file, where torch.jit.script looks for source, and under a new name, by which it caches classes."""
    name = f"random_model_{next(_modules)}"
    (folder / f"{name}.py").write_text(plan.source())
    spec = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    torch.manual_seed(plan.seed)
    return sys.modules[name].Model().eval()


def save(model, plan, example, path):
    if plan.quantised:
        model = torch.ao.quantization.quantize_dynamic(model, {nn.Linear, nn.LSTM})
    state = {name: tensor.clone() for name, tensor in model.named_buffers()}
    example = tuple(x.clone() for x in example)
    saved = torch.jit.script(model) if plan.scripted else torch.jit.trace(model, example, check_trace=False)
    for name, tensor in model.named_buffers():
        tensor.copy_(state[name])  # tracing was a call
    (torch.jit.freeze(saved) if plan.frozen else saved).save(path)


def export(model, plan, calls, path):
    """Returns the calls whose shapes the program takes."""
    example = tuple(x.clone() for x in calls[0])
    varying = [(torch.export.Dim.AUTO,) * x.dim() for x in example] if plan.seed % 2 else None
    program = torch.export.export(model, example, dynamic_shapes=varying)
    torch.export.save(program.run_decompositions() if plan.exported == "decomposed" else program, path)
    module, taken = load(path), []
    for call in calls:
        with contextlib.suppress(AssertionError):
            module(*(x.clone() for x in call))
            taken.append(call)
    return taken


def load(path):
    return torch.export.load(path).module() if path.suffix == ".pt2" else torch.jit.load(path)


class Trial:
    def __init__(self, worker, precisions=PRECISIONS, as_plan=False):
        self.worker, self.precisions, self.as_plan = worker, precisions, as_plan
        self.reached = Counter()  # by (kind, name): in how many runs

    def fault_of(self, plan):
        with tempfile.TemporaryDirectory() as folder, torch.no_grad(), np.errstate(all="ignore"):
            return self._fault_of(plan, Path(folder))

    def failures(self, seeds):
        return (self.shrunk(plan) for plan in map(plan_for, seeds) if self.fault_of(plan))

    def names(self, kind):
        return {name for each, name in self.reached if each == kind}

    def shrunk(self, plan):
        """A script's worth of text: the fewest steps that still go wrong, and how to save and call them."""
        counts, before = self.reached.copy(), None
        while before != plan:
            before = plan
            for step in reversed(before.steps):
                fewer = dataclasses.replace(plan, steps=tuple(other for other in plan.steps if other != step))
                plan = fewer if self.fault_of(fewer) else plan
        fault, self.reached = self.fault_of(plan), counts
        facts = {name: value for name, value in vars(plan).items() if name != "steps"}
        return f"{plan.source()}\n# {fault}\n# {facts}\n"

    def _fault_of(self, plan, folder):
        model, calls, path = built(plan, folder), plan.calls(), folder / ("model.pt2" if plan.exported else "model.pt")
        if plan.quantised:
            del calls[4]  # libtorch refuses to quantise a NaN
        try:
            if plan.exported:
                calls = export(copy.deepcopy(model), plan, calls, path)
            else:
                save(copy.deepcopy(model), plan, calls[0], path)
            expected = reference.answers(load(path), calls)
        except (RuntimeError, AssertionError, AttributeError):  # such as a trace that holds for one shape only
            self.reached["outcome", "models that PyTorch could not save or run"] += 1
            return None
        arrays = [[x.numpy() for x in call] for call in calls]
        options = {"model": path, "threads": plan.threads}

        @functools.cache
        def spreads(precision, count):
            torch.manual_seed(plan.seed)
            return reference.spreads(model, calls, "int8" if plan.quantised else precision, count)

        @functools.cache
        def other_engines():
            """libtorch's releases and back ends disagree on some NaNs, and on which results are views."""
            with torch.backends.mkldnn.flags(enabled=False):
                without_onednn = reference.answers(load(path), calls)
            plain = self.worker.run({**options, "optimize": "none"}, arrays)
            return {"Python's without oneDNN": without_onednn} | ({} if plain.fault else {"the SDK's": plain.answers})

        for precision in self.precisions:
            chosen = {"precision": precision, "rewrites": ",".join(plan.rewrites) or None, "as_plan": self.as_plan}
            ran = self.worker.run(options | chosen, arrays)
            if ran.is_left_out:
                self.reached["outcome", "left out of the bundle"] += 1
                return None
            if ran.is_refused:
                self.reached["outcome", "refused"] += 1
                continue
            if fault := ran.fault or self._dropped(ran.report, expected[0], spreads(precision, 2)[0]):
                return f"{precision}: {fault}"
            self._count(ran.report["optimization"])
            self.reached["format", ran.report["format"]] += 1
            for call, index in itertools.product(range(len(calls)), range(len(expected[0]))):
                output, spread = ran.answers[call][index], spreads(precision, 2)[call][index]
                like = ["Python's"]
                if fault := reference.difference(output, expected[call][index], spread):
                    spread = spreads(precision, 40)[call][index]  # two trials may miss a softmax that tips
                    fault = reference.difference(output, expected[call][index], spread)
                if fault:
                    others = other_engines().items()
                    like = [name for name, its in others if not reference.difference(output, its[call][index], spread)]
                if not like:
                    return f"{precision}: output {index} of call {call} {fault}"
                self.reached["outcome", f"outputs like {like[0]}"] += 1
        return None

    @staticmethod
    def _dropped(report, expected, spreads):
        """The runner's check is a second guard: what it catches is a fault too, unless rounding explains it."""
        is_touchy = any(
            reference.MARGIN * spread > reference.SHARE * reference.largest(output)
            for output, spread in zip(expected, spreads, strict=True)
        )
        for dropped in report["optimization"]["dropped"]:
            reason = dropped["reason"]
            if (
                reason.startswith("it fails")
                or "INTERNAL ASSERT" in reason
                or (reason.startswith("its answers differ") and not is_touchy)
            ):
                return f"{dropped['name']} was dropped: {reason}"
        return None

    def _count(self, optimization):
        self.reached.update(("rewrite", name) for name in optimization["applied"])
        for key in ("operation", "kernel"):
            self.reached.update({(key, layer[key]) for layer in optimization["layers"]})
        reasons = [dropped["reason"].partition(":")[0] for dropped in optimization["dropped"]]
        self.reached["outcome", "rewritten" if optimization["applied"] else f"left plain: {reasons[0]}"] += 1
