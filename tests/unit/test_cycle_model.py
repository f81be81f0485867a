from importlib import import_module

from support.commands import ROOT

FMLA, NOP, LOOP = 0x4E20CC00, 0xD503201F, 0x54FFFFC1


def test_a_loop_is_one_block_wherever_a_page_ends(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    pricing = import_module("arm_model.pricing")
    block = pricing.Block
    entered, repeated, rest = block(1, 0xFF8, (FMLA, NOP)), block(9, 0xFFC, (NOP,)), block(12, 0x1000, (FMLA, LOOP))
    branched, following = block(5, 0x1FF8, (FMLA, LOOP)), block(1, 0x2000, (LOOP,))
    assert pricing.joined_across_pages([entered, repeated, rest, branched, following]) == [
        block(1, 0xFF8, (FMLA, NOP, FMLA, LOOP)),
        block(9, 0xFFC, (NOP, FMLA, LOOP)),
        block(2, 0x1000, (FMLA, LOOP)),  # what jumped there
        branched,
        following,
    ]


def test_a_prefix_is_priced_only_with_its_instruction(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    listing = import_module("arm_model.pricing").listing_of
    prefix, product, unknown = 1, 2, 3
    text = {prefix: "movprfx z0, z1", product: "fmul z0.s, p0/m, z0.s, z2.s"}
    assert listing([prefix, product, prefix, unknown, prefix], text) == [*text.values(), "nop", "nop", "nop"]
    assert listing([prefix, unknown], text | {unknown: "add x28, x9, #672"}) == ["nop", "add x28, x9, #672"]
