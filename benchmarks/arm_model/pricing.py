"""The cycles that LLVM's scheduling model of a core gives a trace."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from arm_model import tools
from arm_model.cores import Core
from arm_model.tracing import Block, Trace
from torchpkg.system import process
from torchpkg.system.cache import scratch

_MODELLED_BLOCKS = 400  # the rest are cold, and cost a cycle for each instruction
_REPEATS = 50
_PAGE_BYTES = 4096
_WRITE_BACK = re.compile(r"(\[(?:x\d+|sp)[^]]*\])(?:!|, \S+)$")
# A conditional branch: the mask and value of its opcode, and the bits of its distance.
_BRANCHES = ((0xFF000010, 0x54000000, 19), (0x7E000000, 0x34000000, 19), (0x7E000000, 0x36000000, 14))


@dataclass(frozen=True)
class Cost:
    block: Block
    cycles: float  # of all its runs
    listing: Sequence[str] = ()


def price(trace: Trace, core: Core) -> list[Cost]:
    blocks = joined_across_pages(trace.blocks)
    instructions: Counter[tuple[int, ...]] = Counter()
    for block in blocks:
        instructions[block.words] += block.runs * len(block.words)
    hot = [words for words, _ in instructions.most_common(_MODELLED_BLOCKS)]
    text = _disassemble({word for words in hot for word in words})
    listings = {words: listing_of(words, text) for words in hot}
    issued = _simulate(core, listings.values())
    # Some models make an address's write-back wait for the loaded or stored value, which no core does.
    waited = _simulate(core, ([_WRITE_BACK.sub(r"\1", line) for line in lines] for lines in listings.values()))
    each = {}
    for words, alone, repeated in zip(hot, issued, waited, strict=True):
        # Out of order, a block's waits overlap with its neighbours', unless it is its own neighbour.
        waits = repeated["TotalCycles"] / _REPEATS if core.in_order or _is_loop(words) else 0
        each[words] = max(alone["BlockRThroughput"], waits)
    return [Cost(b, b.runs * each.get(b.words, len(b.words)), listings.get(b.words, ())) for b in blocks]


def joined_across_pages(blocks: Sequence[Block]) -> list[Block]:
    """QEMU ends a block at the end of a page. A loop must not cost more or less for where the linker put it."""
    starts = {block.address: block for block in blocks if block.address % _PAGE_BYTES == 0}
    joined, taken = [], Counter[Block]()
    for block in blocks:
        rest = starts.get(block.address + 4 * len(block.words))
        if rest and not _is_branch(block.words[-1]):
            taken[rest] += block.runs
            block = replace(block, words=block.words + rest.words)
        joined.append(block)
    return [replace(block, runs=block.runs - taken[block]) for block in joined if block.runs > taken[block]]


def _is_branch(word: int) -> bool:
    return word & 0x1C000000 == 0x14000000 and word >> 24 != 0xD5  # hints such as nop share the group


def multiply_adds_per_cycle(core: Core) -> float:
    """In fp32, with nothing to wait for."""
    form = "fmla z{}.s, p0/m, z30.s, z31.s" if core.sve_bits else "fmla v{}.4s, v30.4s, v31.s[0]"
    listing, lanes = [form.format(register) for register in range(24)], (core.sve_bits or 128) // 32
    return lanes * len(listing) / _simulate(core, [listing])[0]["BlockRThroughput"]


def _is_loop(words: Sequence[int]) -> bool:
    return any(
        words[-1] & mask == opcode and ((words[-1] >> 5) + len(words) - 1) % (1 << bits) == 0
        for mask, opcode, bits in _BRANCHES
    )


def _run_on(text: str, program: str, *options: str) -> str:
    with scratch() as folder:
        (folder / "input").write_text(text)
        return process.run([tools.llvm(program), *options, folder / "input"]).stdout


def _disassemble(words: Iterable[int]) -> dict[int, str]:
    encoded = "\n".join(" ".join(f"{byte:#x}" for byte in word.to_bytes(4, "little")) for word in words)
    listing = _run_on(encoded, "llvm-mc", "-triple=aarch64", "-mattr=+all", "-disassemble", "-show-encoding")
    text = {}
    for line, encoding in re.findall(r"^\s*(\S.*?)\s*// encoding: \[(.*)\]", listing, re.MULTILINE):
        # llvm-mca charges 100 cycles for a call.
        stand_in = "b #0" if line.split()[0] in ("bl", "blr", "br", "ret") else None
        text[int.from_bytes(bytes.fromhex(encoding.replace("0x", "").replace(",", "")), "little")] = stand_in or line
    return text


def listing_of(words: Sequence[int], text: dict[int, str]) -> list[str]:
    """A movprfx stays, since it ends a chain of waits. But llvm-mca refuses one without its instruction."""
    lines = [text.get(word, "nop") for word in words]
    pairs = zip(lines, [*lines[1:], "nop"], strict=True)
    return ["nop" if _is_stray_prefix(line, following) else line for line, following in pairs]


def _is_stray_prefix(line: str, following: str) -> bool:
    prefix = re.match(r"movprfx\s+(z\d+)", line)
    return bool(prefix and not re.match(rf"\w+\s+{prefix[1]}\.", following))


def _simulate(core: Core, listings: Iterable[Sequence[str]]) -> list[dict[str, float]]:
    regions = "".join("\n".join(["# LLVM-MCA-BEGIN", *lines, "# LLVM-MCA-END\n"]) for lines in listings)
    options = ["-mtriple=aarch64", f"-mcpu={core.llvm}", f"-iterations={_REPEATS}", "-json"]
    options += ["-instruction-info=0", "-resource-pressure=0", "-skip-unsupported-instructions=lack-sched"]
    return [region["SummaryView"] for region in json.loads(_run_on(regions, "llvm-mca", *options))["CodeRegions"]]
