"""The scripts that calibration times. Each is mostly one figure of a chip. None has a real model's sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

from torchpkg.estimation import kernels
from torchpkg.estimation.engine import Work

_MOST_STREAMED_BYTES = 192 << 20
_LEAST_STREAMED_BYTES = 32 << 20


@dataclass(frozen=True)
class MicroBenchmark:
    figure: str
    title: str
    step: str  # TorchScript, from x to the next x
    inputs: Sequence[str]  # x, and y if there are two
    work: Work  # of one step
    weights: Sequence[str] = ()
    steps: int = 4
    parallel: bool = False

    @property
    def script(self) -> str:
        arguments = ", ".join("xy"[: len(self.inputs)])
        return f"def forward(self, {arguments}):\n" + f"  x = {self.step}\n" * self.steps + "  return x\n"


def micro_benchmarks(
    l2_bytes: int, l3_bytes: int, cores: int, features: Sequence[str] | None = None
) -> list[MicroBenchmark]:
    """In the order in which their figures can be solved: each needs only those before it."""
    by = kernels.multiplier_for(features)

    def add(figure: str, title: str, size: int) -> MicroBenchmark:
        count = max(1, size // 12)
        work = kernels.streaming("simple", count, 12 * count)
        return MicroBenchmark(figure, title, "x + y", [str(count)] * 2, work, steps=16)

    def linear(
        figure: str, title: str, rows: int, width: int, parallel: bool = False, steps: int = 4
    ) -> MicroBenchmark:
        step, work = "torch.linear(x, self.w)", kernels.product(by, rows, width, width)
        return MicroBenchmark(figure, title, step, [f"{rows}x{width}"], work, [f"w={width}x{width}"], steps, parallel)

    def each(kind: str, step: str) -> MicroBenchmark:
        work = kernels.streaming(kind, 200 * 448, 8 * 200 * 448)
        return MicroBenchmark(f"{kind}_cycles", step, step, ["200x448"], work)

    streamed = int((min(max(4 * l3_bytes, _LEAST_STREAMED_BYTES), _MOST_STREAMED_BYTES) / 4) ** 0.5) // 16 * 16
    pixels, channels = 40 * 40, 80
    image, elements = f"1x40x40x{channels}", pixels * channels

    def on_image(step: str) -> str:
        return step.replace("IMAGE", "x.permute(0, 3, 1, 2)") + ".permute(0, 2, 3, 1)"

    listed = [
        add("call_us", "sums of one element", 12),
        add("l2_bytes_per_cycle", "sums within L2", l2_bytes // 2),
        *(
            [add("l3_bytes_per_cycle", "sums within L3", min(l3_bytes // 4, 8 * l2_bytes))]
            if l3_bytes > 4 * l2_bytes
            else []
        ),
        linear("core_memory_gbps", "a vector times a matrix that no cache holds", 1, streamed, steps=1),
        linear("gemm_efficiency", "a large linear layer", 200, 880, steps=2),
        linear("store_cycles", "a shallow linear layer", 2000, 48),
        MicroBenchmark(
            "activation_cycles",
            "a shallow linear layer with GELU",
            "torch.gelu(torch.linear(x, self.w))",
            ["2000x48"],
            kernels.plus(kernels.product(by, 2000, 48, 48), "activation", 2000 * 48),
            ["w=48x48"],
        ),
        each("transcendental", "torch.gelu(x)"),
        each("softmax", "x.softmax(1)"),
        each("normalise", "torch.layer_norm(x, [448])"),
        MicroBenchmark(
            "rearrange_cycles",
            "a transposing copy",
            "x.transpose(0, 1).contiguous()",
            ["200x448"],
            kernels.streaming("rearrange", 200 * 448, 8 * 200 * 448),
        ),
        MicroBenchmark(
            "pool_cycles",
            "max pooling, channels-last",
            on_image("torch.max_pool2d(IMAGE, [3, 3], [1, 1], [1, 1])"),
            [image],
            kernels.streaming("pool", 9 * elements, 8 * elements),
        ),
        MicroBenchmark(
            "winograd_cycles",
            "a 3x3 convolution",
            on_image("torch.conv2d(IMAGE, self.w, None, [1, 1], [1, 1])"),
            [image],
            kernels.winograd(by, 4, (channels, 40, 40), channels),
            [f"w={channels}x{channels}x3x3"],
        ),
        MicroBenchmark(
            "grouped_cycles",
            "a depthwise convolution",
            on_image(f"torch.conv2d(IMAGE, self.w, None, [1, 1], [2, 2], [1, 1], {channels})"),
            [image],
            kernels.depthwise_convolution(elements, 25, elements, 25 * channels),
            [f"w={channels}x1x5x5"],
        ),
        MicroBenchmark(
            "attention_cycles",
            "attention",
            "torch.scaled_dot_product_attention(x, y, y)",
            ["1x10x160x48"] * 2,
            kernels.attention(10, 160, 160, 48, 48),
        ),
        MicroBenchmark(
            "blas_efficiency",
            "a batched product",
            "torch.bmm(x, y)",
            ["10x160x96", "10x96x96"],
            kernels.batched_product(10, 160, 96, 96, 40 * (2 * 160 + 96) * 96),
        ),
    ]
    if cores > 1:
        listed += [
            linear("thread_scaling", "a large linear layer on every core", 100 * cores, 880, parallel=True, steps=2),
            linear("sync_us", "a small linear layer on every core", 24 * cores, 112, parallel=True, steps=16),
            linear("peak_memory_gbps", "that vector times that matrix on every core", 1, streamed, True, steps=1),
        ]
    return listed
