"""Hooks of mkdocs that put the wheel in the site, and the chapters first in its search."""

import tempfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]


def on_files(files, config):
    with tempfile.TemporaryDirectory() as folder:
        [wheel] = map(Path, WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"]))
        files.append(File.generated(config, wheel.name, content=wheel.read_bytes()))


def on_page_markdown(markdown, page, **_):
    if page.url.startswith("chapters/"):
        page.meta["search"] = {"boost": 20}
    return markdown
