"""What of libtorch is left out whole unless something asks for it, and what it needs without naming it."""

from dataclasses import dataclass

_NOTHING = "(?!)"


@dataclass(frozen=True, kw_only=True)
class Part:
    """Patterns are searched for, in the names that each field says."""

    name: str
    operator: str | None = None  # to --keep for it
    asked_by: str = _NOTHING  # a model's operators, and a program's imports
    keys: str = _NOTHING  # of generated kernels
    files: str = _NOTHING  # whose initialisers register it
    # Without the part:
    refused_keys: tuple[str, ...] = ()
    skipped_keys: tuple[str, ...] = ()
    refused_functions: str = _NOTHING
    false_functions: str = _NOTHING


AUTOGRAD = Part(
    name="autograd",
    operator="aten::backward",
    asked_by=r"^aten::(backward|grad)$|^_ZNK2at6Tensor9_backward|^_ZN5torch8autograd(8backward|4grad|6Engine)",
    files=r"/VariableType_\d+\.|/VariableFallbackKernel\.",
    skipped_keys=("AutogradCPU", "AutogradMeta", "AutogradNestedTensor", "AutogradOther", "ADInplaceOrView"),
    refused_functions=r"^_ZN5torch8autograd(8backward|4grad)E",
    # Or the executor would rewrite a graph whose weights ask for gradients, with operators of its own choice.
    false_functions=r"^_ZN5torch3jit16isDifferentiableE",
)

PARTS = (
    AUTOGRAD,
    Part(
        name="quantised tensors",
        operator="aten::quantize_per_tensor",
        asked_by=r"^(_?quantized|onednn|sparse)::|^aten::(?!fake_)\w*quantize",
        keys="^Quantized",
        # The others need the classes that fbgemm_utils registers, if they have to start after all.
        files=r"/native/(quantized/(cpu/(?!fbgemm_utils)|q\w+_unpack)|ao_sparse/|RNN\.)",
        refused_keys=("QuantizedCPU", "CPU"),
    ),
    Part(name="sparse tensors", operator="aten::to_sparse", asked_by=r"^aten::\w*sparse", keys="^Sparse"),
    Part(
        name="nested tensors",
        operator="aten::_nested_tensor_from_tensor_list",
        asked_by=r"^aten::\w*nested",
        keys="Nested",
    ),
    Part(
        name="autocast",
        operator="aten::_autocast_to_reduced_precision",
        asked_by=r"^aten::_autocast_|^_ZN2at8autocast20set_autocast_enabled",
        files=r"/autocast_mode\.",
        refused_keys=("AutocastCPU",),
    ),
    Part(
        name="tracing",
        asked_by=r"^_ZN5torch3jit6tracer5trace",
        files=r"/TraceType\w+\.",
        refused_keys=("Tracer",),
    ),
    Part(
        name="function transforms",
        files=r"/functorch/|/(RegisterFunctionalization|FunctionalizeFallback|LegacyBatchingReg|VmapModeReg)\w*\.",
        refused_keys=("Functionalize", "Batched", "VmapMode", "FuncTorchDynamicLayerFrontMode"),
    ),
    Part(name="lazy tensors", asked_by=r"^_ZN5torch4lazy", files=r"/csrc/lazy/|/Register\w*Lazy\."),
    Part(
        name="the static runtime",
        asked_by=r"^_ZN5torch3jit1[23]Static(Module|Runtime)",
        files=r"/jit/runtime/static/",
    ),
    # It is off without LLVM, and its table of library calls would bring in all of LAPACK.
    Part(
        name="the tensor-expression compiler",
        asked_by=r"^_ZN5torch3jit(10tensorexpr|20overrideCanFuseOnCPU)",
        files=r"/jit/tensorexpr/",
        refused_functions=r"^_ZN5torch3jit10tensorexpr16TensorExprKernel(C[12]|\d+run)",
    ),
)

# What TorchScript's passes and the runner's rewrites put into a graph, without spelling its name anywhere.
INSERTED = frozenset(
    f"aten::{name}"
    for names in (
        "add add_ addmm as_strided baddbmm bmm cat chunk clone contiguous copy_ div einsum expand fill_ full_like",
        "layer_norm linear matmul mm mul narrow reshape select size slice stack sub t to transpose type_as view",
        "embedding scaled_dot_product_attention zeros_like",
    )
    for name in names.split()
)
