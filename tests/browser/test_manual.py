"""The manual on the site, with its reference and its search."""

from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from simulator.cli.lessons import DOCS, NOTEBOOKS
from simulator.cli.site.manual import build_manual
from simulator.cli.site.pages import write_pages
from tests.browser.static_site import served, visit
from tests.test_public_names import REFERENCE

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


def read(page):
    return BeautifulSoup(page.read_bytes(), "html.parser")


def start_page(site, tmp_path):
    (tmp_path / "no-lessons").mkdir()
    write_pages(tmp_path / "no-lessons", site)
    return read(site / "index.html")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The manual, beside the start page and an empty page for each lesson."""
    site, work = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("work")
    build_manual(site / "manual", work)
    assert start_page(site, work).select("a[href='manual/index.html']")
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        (site / f"{lesson.stem}.html").touch()
    return site


@pytest.mark.slow
def test_no_link_is_broken_and_nothing_is_loaded_from_another_host(site):
    pages = {path: read(path) for path in site.glob("manual/*.html")}
    assert {path.stem for path in pages} >= {path.stem for path in DOCS.glob("*.md")}
    places = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href", tag.get("src")))
            target = (path.parent / unquote(link.path or path.name)).resolve()
            if link.netloc:
                works = tag.name == "a"
            else:
                works = target.is_file() and (not link.fragment or link.fragment in places[target])
            if not works:
                broken.append((path.name, link.geturl()))
    assert broken == []


@pytest.mark.slow
def test_the_reference_has_every_public_name(site):
    headings = {heading["id"] for heading in read(site / "manual/reference.html").select("h3[id]")}
    assert headings == set(REFERENCE)


def test_the_search_finds_a_page_and_every_page_fits_a_phone(site, browser):
    with served(site) as address:
        with visit(browser, address, "manual/index.html") as page:
            page.locator(".md-search__button").click()
            page.get_by_placeholder("Search").fill("secondary sort")
            page.locator("a[href*='patterns.html'][href$='#secondary-sort']").click()
            expect(page.locator("#secondary-sort")).to_be_in_viewport()
        with visit(browser, address, "manual/index.html", **PHONE) as page:
            for source in DOCS.glob("*.md"):
                page.goto(f"{address}manual/{source.stem}.html")
                assert page.evaluate("document.documentElement.scrollWidth") <= 360, source.name
            assert page.page_errors() == []


def test_without_its_tools_the_site_has_no_manual_and_says_why(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("simulator.cli.site.manual.TOOLS", ["./no-such-tool.whl"])
    build_manual(tmp_path / "site/manual", tmp_path / "work")
    assert "the course but no manual, because `pip install" in capsys.readouterr().err
    assert not start_page(tmp_path / "site", tmp_path).select("a[href*=manual]")
