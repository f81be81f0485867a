"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from urllib.parse import unquote

import pytest

from support.commands import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")])


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    def resolves(link):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [link for link in links if "://" not in link and not resolves(link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("## The C++ `library`\n```sh\n# a comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n[`a`](#top) [b](other.md#the-c-library) [c](https://example.org/x) `[d](code)`\n"
        "[e](gone.md) [f](#gone) [g](other.md#a-comment)\n"
    )
    assert broken_links(page) == ["gone.md", "#gone", "other.md#a-comment"]
