"""Writes calls as the .pt2 file that torch.export would, in a thousandth of its time. Their tensors are buffers."""

import json
import zipfile

import torch
from torch._export.serde import serialize

from operator_samples.calls import Stored, operator_named

NUMBERED = {
    torch.dtype: ("as_scalar_type", serialize._TORCH_TO_SERIALIZE_DTYPE),
    torch.layout: ("as_layout", serialize._TORCH_TO_SERIALIZE_LAYOUT),
    torch.memory_format: ("as_memory_format", serialize._TORCH_TO_SERIALIZE_MEMORY_FORMAT),
}
PLAIN = {bool: "as_bool", int: "as_int", str: "as_string"}
SYMBOLIC = {bool: "as_sym_bool", int: "as_sym_int", float: "as_sym_float"}


def real(number):
    return number if number - number == 0 else json.dumps(number)


def tree(kind, children, context="null"):
    return {"type": kind and f"builtins.{kind}", "context": context, "children_spec": children}


def description(stored):
    return {
        "dtype": serialize._TORCH_TO_SERIALIZE_DTYPE[stored.dtype],
        "sizes": [{"as_int": size} for size in stored.sizes],
        "strides": [{"as_int": stride} for stride in stored.strides],
        "storage_offset": {"as_int": stored.offset},
        "layout": 7,
    }


class Program:
    """It returns each result of each call, and after a tensor the number of its type, as NumPy lacks some."""

    def __init__(self, hides_first=False, for_plan=False):
        """With `hides_first`, freezing cannot fold a call, and its first tensor is a layer's input.

        With `for_plan`, it does so by steps that need no libtorch, and the program takes the integer 1 as a tensor.
        """
        self.hides_first, self.for_plan = hides_first, for_plan
        self.nodes, self.tensors, self.buffers, self.outputs = [], {}, {}, []
        self.inputs = [{"as_tensor": self.tensor(Stored.of(torch.tensor(1)))}] * for_plan
        if for_plan:
            self.step("aten.item.default", {"self": self.inputs[0]}, [{"as_sym_int": {"as_name": "one"}}])

    def tensor(self, stored):
        name = f"t{len(self.tensors)}"
        self.tensors[name] = description(stored)
        return {"name": name}

    def argument(self, value):
        if isinstance(value, Stored):
            tensor = self.tensor(value)
            self.buffers[tensor["name"]] = value
            return {"as_tensor": tensor}
        if isinstance(value, list):
            items = [self.argument(item) for item in value]
            tags = {tag for item in items for tag in item} or {"as_int"}
            if len(tags) > 1:  # the reader takes any mixture in this form
                return {"as_optional_tensors": items}
            return {f"{tags.pop()}s": [content for item in items for content in item.values()]}
        if isinstance(value, complex):
            return {"as_complex": {"real": real(value.real), "imag": real(value.imag)}}
        if isinstance(value, float):
            return {"as_float": real(value)}
        if isinstance(value, torch.device):
            return {"as_device": {"type": value.type}}
        if type(value) in NUMBERED:
            tag, numbers = NUMBERED[type(value)]
            return {tag: numbers[value]}
        return {"as_none": True} if value is None else {PLAIN[type(value)]: value}

    def step(self, target, inputs, outputs):
        named = [{"name": name, "arg": argument} for name, argument in inputs.items()]
        self.nodes.append({"target": f"torch.ops.{target}", "inputs": named, "outputs": outputs})

    def result(self, value):
        if isinstance(value, list):
            return {"as_tensors": [self.result(item)["as_tensor"] for item in value]}
        if isinstance(value, Stored):
            self.outputs.append({"as_tensor": self.tensor(value)})
        else:
            name = {"as_name": f"n{len(self.outputs)}"}
            self.outputs.append({"as_none": True} if value is None else {SYMBOLIC[type(value)]: name})
        return self.outputs[-1]

    def second_of_two(self, argument, stored):
        twice, view = ({"as_tensor": self.tensor(stored)} for _ in range(2))
        self.step("aten.expand.default", {"self": argument, "size": {"as_ints": [2, *stored.sizes]}}, [twice])
        index = {"dim": {"as_int": 0}, "index": {"as_sym_int": {"as_name": "one"}}}
        self.step("aten.select.int", {"self": twice, **index}, [view])
        return view

    def hidden(self, argument, stored):
        """The same view of the same memory, at an offset that is drawn at random from one value."""
        if self.for_plan:
            return self.second_of_two(argument, stored)
        offset, drawn = {"as_name": f"offset{len(self.nodes)}"}, self.tensor(Stored.of(torch.tensor(0)))
        bounds = {"low": {"as_int": stored.offset}, "high": {"as_int": stored.offset + 1}, "size": {"as_ints": []}}
        self.step("aten.randint.low", bounds, [{"as_tensor": drawn}])
        self.step("aten.item.default", {"self": {"as_tensor": drawn}}, [{"as_sym_int": offset}])
        view = {"as_tensor": self.tensor(stored)}
        layout = {"size": {"as_ints": stored.sizes}, "stride": {"as_ints": stored.strides}}
        self.step(
            "aten.as_strided.default", {"self": argument, **layout, "storage_offset": {"as_sym_int": offset}}, [view]
        )
        return view

    def add(self, call, answer):
        inputs = {name: self.argument(value) for name, value in call.arguments.items()}
        name, first = next(iter(call.arguments.items()), ("", None))
        if self.hides_first and isinstance(first, Stored) and 0 not in first.sizes:
            inputs[name] = self.hidden(inputs[name], first)
        elif (
            self.hides_first
            and isinstance(first, list)
            and first
            and isinstance(first[0], Stored)
            and 0 not in first[0].sizes
        ):
            tensors = inputs[name]["as_tensors"]
            tensors[0] = self.hidden({"as_tensor": tensors[0]}, first[0])["as_tensor"]
        for argument in operator_named(call.operator)._schema.arguments:
            if argument.is_write and isinstance(written := call.arguments.get(argument.name), Stored):
                copy = {"as_tensor": self.tensor(written)}
                self.step("aten.clone.default", {"self": inputs[argument.name]}, [copy])
                inputs[argument.name] = copy
        self.step(f"aten.{call.operator}", inputs, [self.result(value) for value in answer])

    def save(self, path):
        outputs = []
        for output in self.outputs:
            outputs.append(output)
            if "as_tensor" in output:
                outputs.append({"as_sym_int": {"as_name": f"type{len(outputs)}"}})
                self.step("prim.dtype.default", {"a": output}, outputs[-1:])
        signature = {
            "in_spec": json.dumps(
                [1, tree("tuple", [tree("tuple", [tree(None, [])] * self.for_plan), tree("dict", [], "[]")])]
            ),
            "out_spec": json.dumps([1, tree("tuple", [tree(None, [])] * len(outputs))]),
        }
        module = {
            "graph": {
                "inputs": [{"as_tensor": {"name": name}} for name in self.buffers] + self.inputs,
                "outputs": outputs,
                "nodes": self.nodes,
                "tensor_values": self.tensors,
                "sym_int_values": {},
            },
            "signature": {
                "input_specs": [{"buffer": {"buffer_name": name}} for name in self.buffers]
                + [{"user_input": {}}] * self.for_plan,
                "output_specs": [{"user_output": {}}] * len(outputs),
            },
            "module_call_graph": [{"signature": signature}],
        }
        documents = {
            "models/model.json": {
                "graph_module": module,
                "range_constraints": {},
                "schema_version": {"major": 8},
                "torch_version": torch.__version__,
            },
            "data/constants/model_constants_config.json": {"config": {}},
            "data/weights/model_weights_config.json": {
                "config": {
                    name: {"path_name": name, "use_pickle": False, "tensor_meta": self.tensors[name]}
                    for name in self.buffers
                }
            },
        }
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("m/.data/version", "6")
            for name, document in documents.items():
                archive.writestr(f"m/{name}", json.dumps(document))
            for name, stored in self.buffers.items():
                archive.writestr(f"m/data/weights/{name}", stored.data)
