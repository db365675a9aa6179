"""What the site's pages call while it is built, so that nothing on them can go stale.

Each function gives Markdown for a page to print. The module is also a Markdown extension, which
turns formulas into MathML and stops the build at a mistake in one.
"""

import base64
import html
import inspect
import itertools
import math
import os
import re
import shlex
import subprocess
import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from math_core import LatexToMathML

from mlref.display.picture import INK, PAPER, GraphPicture, Picture
from mlref.display.trees import Drawing
from mlref.display.working_markdown import as_markdown
from mlref.induction.learner import TreeLearner
from mlref.working import Figures, Working

SMALLEST_TEXT = 9  # pixels

_ROOT = Path(__file__).parents[2]
_pictures = itertools.count()


def source(*objects: Any, docstrings: bool = True) -> str:
    """The real source of some functions, methods or classes from one file.

    A docstring is cut to its first paragraph. It is dropped if that holds LaTeX, which only the
    file's own page typesets, or if `docstrings` is false.
    """
    parts = [textwrap.dedent(inspect.getsource(thing)) for thing in objects]
    summary = _summary if docstrings else ""
    code = re.sub(r'(\n +)r?"""(.*?)"""', summary, "\n".join(parts), flags=re.DOTALL)
    path = Path(inspect.getfile(objects[0])).relative_to(_ROOT).as_posix()
    return f'```{{ .python .no-copy title="{path}" }}\n{code}```'


def _summary(docstring: re.Match[str]) -> str:
    first_paragraph = docstring[2].partition("\n\n")[0]
    return "" if "$" in first_paragraph else f'{docstring[1]}"""{first_paragraph}"""'


def download(name: str, text: str, shown: bool = True) -> str:
    """A data file: it is put in the page's folder, shown, and offered as a download."""
    Path(name).write_text(text, encoding="utf-8")
    address = "data:text/plain;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()
    link = f'[Download `{name}`]({address}){{ download="{name}" }}'
    return f'```text title="{name}"\n{text.rstrip()}\n```\n\n{link}' if shown else link


def shell(*commands: str, files: Mapping[str, str] | None = None, fails: bool = False) -> str:
    """Some `files` to download, then some `mlref` commands, each above what it prints.

    They run in the page's folder. With `fails`, the first must end in an error.
    """
    blocks = [download(name, text) for name, text in (files or {}).items()]
    for command in commands:
        result = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)],
            env=os.environ | {"COLUMNS": "80"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        output = result.stdout.rstrip()
        if bool(result.returncode) != (fails and command == commands[0]):
            raise RuntimeError(f"{command} ended with {result.returncode}: {output}")
        output = textwrap.fill(output, 80) if output.startswith("Error") else output
        blocks += [f"```sh\n{command}\n```", f"````text\n{output}\n````"]
    return "\n\n".join(blocks)


def table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table whose cells are plain text."""
    return as_markdown(Figures(head, [[str(cell) for cell in row] for row in rows]))


def figure(picture: Picture, caption: str) -> str:
    """A picture in the page's own colours, light or dark."""
    words = f"<figcaption>{html.escape(caption)}</figcaption>"
    return f"<figure>{_inline(picture, caption)}{words}</figure>\n"


def _inline(picture: Picture, label: str) -> str:
    svg = re.sub(
        r"<(metadata|title|style)\b.*?</\1>|<!--.*?-->", "", picture.to_svg(), flags=re.DOTALL
    )
    svg = re.sub(r'( id="|url\(#|href="#)', rf"\1p{next(_pictures)}-", svg)  # unique on the page
    svg = svg.replace(INK, "currentColor").replace(PAPER, "transparent").replace("\n", " ")
    svg = svg.replace("<svg ", f'<svg style="min-width: {_least_width(svg)}px" ', 1)
    return f'<div class="picture" role="img" aria-label="{html.escape(label)}">{svg}</div>'


def _least_width(svg: str) -> int:
    """The width in pixels below which a picture's smallest text could not be read."""
    width = float(re.findall(r'viewBox="\S+ \S+ (\S+)', svg)[0])
    sizes = map(float, re.findall(r'font(?:-size)?(?:="|: )([\d.]+)', svg))
    return math.ceil(width * SMALLEST_TEXT / min(sizes, default=math.inf))


def worked(working: Working) -> str:
    """A working, or a section of one."""
    return working.to_html() + "\n"


def stepper(model: TreeLearner, X: Any, y: Any) -> str:
    """An unpruned tree's growth, one node at a time, beside that node's working."""
    sections = model.fit_explained(X, y)["Growing"].sections
    order, frames = [section.values["node"] for section in sections], []
    for step, section in enumerate(sections):
        done = order[: step + 1]
        drawing = Drawing(model.root_, done, undecided=order[step + 1 :], marked=order[step])
        picture = _inline(GraphPicture(drawing.dot()), f"The tree after step {step + 1}")
        frames.append(f'<div class="frame">{picture}{worked(section).strip()}</div>')
    return f'<div class="stepper">{"".join(frames)}</div>\n'


class _Formulas(Postprocessor):
    """Replaces what the arithmatex extension marked as LaTeX."""

    def run(self, text: str) -> str:
        marked = r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>'
        return re.sub(marked, self._convert, text, flags=re.DOTALL)

    def _convert(self, match: re.Match[str]) -> str:
        latex, is_block = html.unescape(match[2]), match[1] == "div"
        mathml = LatexToMathML().convert_with_local_state(latex, displaystyle=is_block)
        return f'<div class="equation">{mathml}</div>' if is_block else mathml


class MathML(Extension):
    """The extension that `mkdocs.yml` names."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.postprocessors.register(_Formulas(md), "mathml", 5)
