"""The built site, in a real browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["served", "from disk"])
def home(request, site):
    if request.param == "from disk":
        yield site.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def page(browser, home):
    """A page that fails the test if a script breaks or anything is asked of another host."""
    page, faults = browser.new_page(), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(home), refuse)
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert faults == []


def test_every_page_fits_a_phone_with_no_raw_formula(page, home, site):
    page.set_viewport_size({"width": 380, "height": 700})
    for file in sorted(set(site.rglob("*.html")) - {site / "404.html"}):
        page.goto(f"{home}/{file.relative_to(site).as_posix()}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, file
        assert page.locator(".arithmatex, merror").count() == 0, file


def test_formulas_are_typeset_in_the_bundled_font(page, home):
    page.goto(f"{home}/chapters/entropy.html")
    top, bottom = (
        part.bounding_box() for part in page.locator(".equation mfrac").first.locator("> *").all()
    )
    assert top["y"] + top["height"] <= bottom["y"]
    loaded = "document.fonts.ready.then(f => [...f].map(font => [font.family, font.status]))"
    assert page.evaluate(loaded) == [["Latin Modern Math", "loaded"]]


def test_search_finds_a_chapter(page, home):
    page.goto(f"{home}/index.html")
    page.locator(".md-search__input").press_sequentially("surrogate", delay=50)
    expect(page.locator(".md-search-result__link").first).to_contain_text("CART")


def test_the_stepper_grows_the_weather_tree(page, home):
    page.goto(f"{home}/chapters/id3.html")
    frame = page.locator(".stepper .frame:visible")
    back, forward = (
        page.locator(".stepper").get_by_role("button", name=n) for n in ("Back", "Next")
    )
    expect(back).to_be_disabled()
    expect(frame).to_contain_text("Test outlook")
    expect(frame.locator("svg .node")).to_have_count(4)
    forward.click()
    expect(frame).to_contain_text("Test humidity")
    for _ in range(6):
        forward.click()
    expect(forward).to_be_disabled()
    expect(frame.locator("svg .node")).to_have_count(8)
    back.click()
    expect(page.get_by_text("Step 7 of 8")).to_be_visible()
