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
