"""What the copy buttons of the built site give is run, and must print what the page shows."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
PAGES = sorted(page.relative_to(DOCS).with_suffix("").as_posix() for page in DOCS.rglob("*.md"))
PAGES.remove("course/exercises")  # whose tests must fail until the reader has done the work
BREAK = "=== next block ==="

BUTTONS_ARE_READY = """() => [...document.querySelectorAll("article .highlight")].every(
  block => block.closest(".no-copy") || block.querySelector("[data-clipboard-target]")
)"""
PRESS_EVERY_COPY_BUTTON = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  let copied;
  document.addEventListener("copy", () => { copied = document.activeElement.value; });
  // A block with a title is a file to save, or says what else it needs.
  const buttons = "article .highlight:not(:has(.filename)) [data-clipboard-target]";
  return [...document.querySelectorAll(buttons)].map(button => {
    copied = null;
    button.click();
    const block = button.closest(".highlight"), next = block.nextElementSibling;
    const isOutput = next?.matches(".language-text") && !next.querySelector(".filename");
    const language = block.matches(".language-sh") ? "sh" : "python";
    return [language, copied, isOutput ? next.querySelector("code").textContent : ""];
  });
}"""


def run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [sys.executable, "-u", "-"],
        input=script,
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "80"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def as_python(language, typed):
    """A block as part of one script, so that commands and Python see each other's files."""
    if language == "python":
        return typed
    return f"__import__('subprocess').run({typed!r}, shell=True)"


@pytest.mark.parametrize("name", PAGES)
def test_what_is_copied_prints_what_is_shown(name, site, browser, tmp_path):
    page = browser.new_page()
    page.goto((site / f"{name}.html").as_uri())
    page.wait_for_function(BUTTONS_ARE_READY)
    blocks = page.evaluate(PRESS_EVERY_COPY_BUTTON)
    for link in page.locator("article a[download][href^='data:']").all():
        with urlopen(link.get_attribute("href")) as file:
            (tmp_path / link.get_attribute("download")).write_bytes(file.read())
    page.close()

    blocks = [block for block in blocks if not block[1].startswith("pip install")]
    if name.startswith("chapters/"):
        assert any(shown for _, _, shown in blocks), "no example prints anything"
    script = "".join(f"{as_python(*block[:2])}\nprint({BREAK!r})\n" for block in blocks)
    printed = run(script, tmp_path).split(BREAK)
    for (_, typed, shown), output in zip(blocks, printed, strict=False):
        assert " ".join(output.split()) == " ".join(shown.split()), f"{typed}\nprinted\n{output}"
    assert len(printed) == len(blocks) + 1
