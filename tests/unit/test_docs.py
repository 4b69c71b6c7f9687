"""The manual's links lead somewhere, and its examples are valid."""

import re

import pytest
import yaml
from ansible_collections.pxc.k8s.plugins.module_utils._spec.bundle import sort_documents
from ansible_collections.pxc.k8s.plugins.module_utils._spec.documents import load_documents

from tests.support.cluster import merged
from tests.support.resources import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    texts = (re.sub(r"\]\(.*?\)", "", heading.lower()) for heading in headings)
    return {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in texts}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def examples():
    """Resources and fragments of one; tasks and kustomizations have no `spec`."""
    for page in PAGES:
        blocks = [text for language, text in FENCED.findall(page.read_text()) if language == "yaml"]
        for number, block in enumerate(blocks, 1):
            for example in yaml.safe_load_all(block):
                if isinstance(example, dict) and "spec" in example:
                    yield pytest.param(example, id=f"{page.name}-{number}")


def test_every_relative_link_resolves():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose_of(page))
    ]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []


@pytest.mark.parametrize("example", list(examples()))
def test_an_example_is_valid_with_the_demo(example):
    demo, *others = load_documents(str(ROOT / "examples/demo.yaml"))
    storages = demo["spec"]["backup"]["storages"]
    # The manual has the reader declare this one.
    storages["binlogs"] = merged(storages["s3"], {"s3": {"bucket": "backups/binlogs"}})
    if example.get("kind", demo["kind"]) == demo["kind"]:
        demo = merged(demo, example)
    else:
        others.append(example)
    # Raises with every problem, as `deploy` does.
    assert sort_documents([demo, *others], None, lambda: "demo").clusters == [demo]
