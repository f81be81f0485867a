"""SME's outer products in one fp32 inference, against the fewest that could hold its multiply-adds.

    pip install '.[benchmarks]' && python benchmarks/outer_products.py

They are counted under QEMU. No model of a core has SME, so this shows how full the tiles are, and says nothing of
speed. Winograd's method is left out, so that the multiply-adds are the model's own.
"""

import click
from arm_model.tracing import Trace, trace_runner
from workloads import FOLDER, SIZES, Workload, workload

import torchpkg
from torchpkg.system.cpus import cpu_named

STREAMING_BITS = {"kunpeng920f": 256, "kunpeng920f-sme512": 512}
REWRITES = "reuse-buffers,merge-qkv,packed-linear,packed-conv,packed-attention,packed-recurrent,vector-ops"
# The mask and the value of each encoding.
FMOPA, SMSTART, ANY = (0xFFE0001C, 0x80800000), (0xFFFFFFFF, 0xD503477F), (0, 0)


def executed(trace: Trace, encoding: tuple[int, int]) -> int:
    mask, value = encoding
    return sum(block.runs * sum(word & mask == value for word in block.words) for block in trace.blocks)


def row(sdk: torchpkg.Sdk, model: Workload, cpu: str) -> str:
    trace = trace_runner(sdk, cpu_named(cpu), model.script, model.inputs, f"rewrites={REWRITES}")
    products, bits = executed(trace, FMOPA), STREAMING_BITS[cpu]
    if not products:
        raise click.ClickException(f"{model.name} ran no outer product. Was the SDK built by a compiler with SME?")
    fewest = model.multiply_adds / (bits // 32) ** 2
    others = executed(trace, ANY) / products - 1
    return (
        f"| {model.name} | {bits} | {products:,} | {fewest:,.0f} | {products / fewest:.2f}x | {others:.1f} "
        f"| {executed(trace, SMSTART):,} |"
    )


@click.command(help=__doc__)
@click.option("--sdk", type=click.Path(exists=True), help="An arm64 SDK. Default: the default one is built.")
@click.option("--model", "names", multiple=True, type=click.Choice(list(SIZES)), default=["MiniLM", "ResNet-50"])
@click.option("--cpu", "cpus", multiple=True, type=click.Choice(list(STREAMING_BITS)), default=list(STREAMING_BITS))
def main(sdk: str | None, names: list[str], cpus: list[str]) -> None:
    default = torchpkg.BuildSpec(arch="arm64", output=FOLDER.with_name("cycles-sdk"))
    opened = torchpkg.Sdk.open(sdk) if sdk else torchpkg.build(default)
    print("| Model | Streaming bits | Outer products | Minimum | Over it | Other instructions for each ", end="")
    print("| Entries into streaming mode |\n" + "|---" * 7 + "|")
    for name in names:
        for cpu in cpus:
            print(row(opened, workload(name, full_size=False), cpu), flush=True)


if __name__ == "__main__":
    main()
