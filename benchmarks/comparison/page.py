"""Updates the results in a Markdown page."""

import re
from pathlib import Path

from comparison.report import with_tally
from comparison.rows import GROUPS

BEGIN, END = "<!-- compare.py writes from here -->", "<!-- to here -->"
SECTION = re.compile(r"^### [^\n]*\n\n`([\w-]+)`:.*?(?=^### |\Z)", re.MULTILINE | re.DOTALL)


def update_page(page: Path, measured: dict[str, str]) -> dict[str, str]:
    """Returns all its sections. It keeps the other groups', as no one machine measures them all."""
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    results, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"{page} lacks the lines {BEGIN} and {END}")
    known = {found[1]: found[0].rstrip() for found in SECTION.finditer(results)} | measured
    sections = {group: known[group] for group in GROUPS if group in known}
    page.write_text(f"{before}{begin}\n\n{with_tally(sections)}\n{end}{after}", encoding="utf-8")
    return sections
