"""The manual's links lead to files and headings that exist, and the README links to every page."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

README = Path("README.md")
PAGES = [Path("CONTRIBUTING.md"), *sorted(Path("docs").rglob("*.md"))]


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults() -> Iterator[str]:
    for page in [README, *PAGES]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                yield f"{page}: {name}#{anchor} leads nowhere"
    yield from (f"{README} has no link to {page}" for page in PAGES if f"({page})" not in README.read_text("utf-8"))


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
