"""The examples in the README and the docs do what they show. `...` stands for any text."""

import doctest
import os
import re
import shlex
from unittest import mock

import pytest
from support import ROOT

from boardwork._cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "pycon")], ids=lambda it: it.name
)
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner().run(test)
    assert (results.failed, results.attempted) == (0, examples.count(">>> "))


@pytest.mark.parametrize("block", [it for page in PAGES for it in blocks(page, "console")])
def test_command_examples(block, monkeypatch, capsys):
    line, _, shown = block.partition("\n")
    monkeypatch.chdir(ROOT)
    with mock.patch("signal.signal"):
        main(shlex.split(line.removeprefix("$ boardwork ")))
    output = capsys.readouterr().out.replace(os.sep, "/")
    assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [it for it in targets if not (page.parent / it).exists()] == []
