"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from kefu import agent
from kefu.testing import ScriptedModel, call

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
@pytest.mark.slow
def test_the_examples_run(page, monkeypatch):
    # An example that names no model gets a script in place of the embedded one.
    refund = call("apply_refund", order_id="88231", kind="quality", reason="broken")
    monkeypatch.setattr(agent, "load_model", lambda settings: ScriptedModel([refund]))
    blocks = re.findall(r"(<!-- not run.*\n+)?^```python\n((?s:.*?))^```", page.read_text("utf-8"), re.MULTILINE)
    namespace = {"__name__": "example"}
    for excuse, code in blocks:
        compiled = compile(code, page.name, "exec")
        if not excuse:
            exec(compiled, namespace)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
