"""Problems as questions that mark themselves: Moodle's XML, and QTI 1.2 as Canvas reads it."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from mlref import progress
from mlref.course.exams.markup import plain_markup
from mlref.course.exams.papers import Paper
from mlref.course.exams.problems import Choice, Number, Problem, Tree
from mlref.course.handouts.wheel import zipped
from mlref.display.picture import Picture
from mlref.display.text import html_text, printable
from mlref.working import Step

MOST_VARIANTS = 500


def _asked(problem: Problem) -> Iterator[Number | Choice]:
    """The checkpoints. A quiz cannot mark a tree, so it asks how many leaves the tree has."""
    for c in problem.checkpoints:
        if isinstance(c, Tree):
            slips = {why: wrong.leaves for why, wrong in c.wrong_answers().items()}
            label = f"number of leaves in {c.label}"
            yield Number(label, c.answer.leaves, 0, 0, marks=c.marks, mistakes=slips)
        elif isinstance(c, Number | Choice):
            yield c


def _label(checkpoint: Number | Choice) -> str:
    precision = checkpoint.precision if isinstance(checkpoint, Number) else ""
    return _inert(html_text(checkpoint.label)) + f" ({precision})" * bool(precision)


def _inert(html: str) -> str:
    """HTML in which a quiz system finds no gap and no formula."""
    return re.sub(r"[{}\\$]", lambda match: f"&#{ord(match[0])};", html)


class _Pages:
    """Writes a quiz's HTML, and keeps the pictures that it refers to."""

    def __init__(self, folder: str, notes: list[str]) -> None:
        self.folder, self.markup = folder, plain_markup(self._store, escape, notes)
        self.pictures: dict[str, bytes] = {}

    def html(self, steps: Sequence[Step]) -> str:
        return _inert(self.markup.html(steps, level=4))

    def _store(self, picture: Picture) -> str:
        png = picture.render("png")
        name = f"{hashlib.sha256(png).hexdigest()[:16]}.png"
        self.pictures[name] = png
        return f"{self.folder}/{name}"


def _add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """Add a chain of elements such as `name/text`. The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib = attributes
    parent.text = (
        None if text is None else re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", str(text))
    )
    return parent


def _xml(root: Element) -> bytes:
    return tostring(root, encoding="UTF-8", xml_declaration=True)


def _by_problem(papers: Sequence[Paper]) -> Iterator[tuple[str, Sequence[Problem]]]:
    """Each problem's title and its variants."""
    for number, variants in enumerate(zip(*papers, strict=True), 1):
        progress.report("Writing questions", (number - 1) / len(papers[0]))
        yield f"{number:02} {printable(variants[0].question.title)}", variants


def moodle(title: str, papers: Sequence[Paper], notes: list[str]) -> bytes:
    """A category for each problem, and in it a cloze question for each variant."""
    quiz = Element("quiz")
    for name, variants in _by_problem(papers):
        path = "/".join(level.replace("/", "//") for level in (printable(title), name))
        _add(_add(quiz, "question", type="category"), "category/text", f"$course$/top/{path}")
        for number, problem in enumerate(variants, 1):
            question = _add(quiz, "question", type="cloze")
            _add(question, "name/text", f"{name}, variant {number}")
            gaps = "".join(f"<p>{_label(c)}: {_gap(c)}</p>" for c in _asked(problem))
            for tag, steps, after in [
                ("questiontext", problem.question.steps, gaps),
                ("generalfeedback", problem.solution.steps, ""),
            ]:
                pages = _Pages("@@PLUGINFILE@@", notes)
                element = _add(question, tag, format="html")
                _add(element, "text", pages.html(steps) + after)
                for file, png in pages.pictures.items():
                    content = base64.b64encode(png).decode()
                    _add(element, "file", content, name=file, path="/", encoding="base64")
    return _xml(quiz)


def _gap(checkpoint: Number | Choice) -> str:
    """Moodle takes the first number that matches, so the right one comes first."""
    wrong = [(answer, _in_gap(why)) for why, answer in checkpoint.wrong_answers().items()]
    if isinstance(checkpoint, Number):
        within = f":{checkpoint.tolerance + 1e-9:.6g}"
        answers = [f"={checkpoint.answer:.10g}{within}"]
        answers += [f"%0%{answer:.10g}{within}#{why}" for answer, why in wrong]
        return f"{{{checkpoint.marks}:NUMERICAL:{'~'.join(answers)}}}"
    feedback = {answer: f"#{why}" for answer, why in reversed(wrong)}
    answers = [
        ("=" if option == checkpoint.answer else "%0%") + _in_gap(option) + feedback.get(option, "")
        for option in checkpoint.options
    ]
    return f"{{{checkpoint.marks}:MCV:{'~'.join(answers)}}}"


_ENTITIES = {"{": "lbrace", "}": "rbrace", "#": "num", "~": "sim", "\\": "bsol", "$": "dollar"}


def _in_gap(text: str) -> str:
    """Text with none of a gap's own signs. Moodle decodes entities once, and the browser again."""
    named = {ord(sign): f"&{name};" for sign, name in _ENTITIES.items()}
    return escape(escape(printable(text), quote=False).translate(named), quote=False)


def qti(title: str, papers: Sequence[Paper], notes: list[str]) -> bytes:
    """A zip with one quiz. Canvas marks one answer a question, so each part is a group."""
    pages = _Pages("%24IMS-CC-FILEBASE%24/images", notes)
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = _add(root, "assessment", title=printable(title))
    whole = _add(assessment, "section", ident="root_section")
    for name, variants in _by_problem(papers):
        groups: dict[int, Element] = {}
        for number, problem in enumerate(variants, 1):
            question, working = map(pages.html, (problem.question.steps, problem.solution.steps))
            for part, checkpoint in enumerate(_asked(problem), 1):
                if part not in groups:
                    groups[part] = _add(whole, "section", title=f"{name}, part {part}")
                    selection = _add(groups[part], "selection_ordering/selection")
                    _add(selection, "selection_number", 1)
                    _add(selection, "selection_extension/points_per_item", checkpoint.marks)
                item = _add(groups[part], "item", title=f"{name}, part {part}, variant {number}")
                _fill_item(item, question, checkpoint, working)

    # Identifiers follow from the content, so that two quizzes never share one.
    ident = f"mlref_{hashlib.sha256(_xml(root)).hexdigest()[:16]}"
    assessment.set("ident", ident)
    for number, element in enumerate([*whole, *whole.iter("item")]):
        element.set("ident", f"{ident}_{number}")
    files = {f"images/{name}": png for name, png in pages.pictures.items()}
    meta = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    _add(meta, "title", printable(title))
    _add(meta, "quiz_type", "assignment")
    files |= {
        "imsmanifest.xml": _manifest(ident, list(files)),
        f"{ident}/{ident}.xml": _xml(root),
        f"{ident}/assessment_meta.xml": _xml(meta),
    }
    return zipped(files)


def _fill_item(item: Element, question: str, checkpoint: Number | Choice, working: str) -> None:
    """Canvas gives full marks for every number that an item lists, so it lists no mistakes."""
    kind = "numerical_question" if isinstance(checkpoint, Number) else "multiple_choice_question"
    metadata = _add(item, "itemmetadata/qtimetadata")
    for label, entry in [("question_type", kind), ("points_possible", checkpoint.marks)]:
        pair = _add(metadata, "qtimetadatafield")
        _add(pair, "fieldlabel", label)
        _add(pair, "fieldentry", entry)
    shown = _add(item, "presentation")
    text = f"{question}<p><b>Here, give only this: {_label(checkpoint)}</b></p>"
    _add(shown, "material/mattext", text, texttype="text/html")

    rules = _add(item, "resprocessing")
    _add(rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = _add(rules, "respcondition", **{"continue": "Yes"})
    _add(always, "conditionvar/other")
    _add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    right = _add(rules, "respcondition", **{"continue": "No"})
    if isinstance(checkpoint, Number):
        response = _add(shown, "response_str", ident="response1", rcardinality="Single")
        _add(_add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        # Canvas keeps four decimals, so the margin allows for that rounding.
        exact, margin = round(checkpoint.answer, 4), round(checkpoint.tolerance, 4) + 1e-4
        either = _add(right, "conditionvar/or")
        _add(either, "varequal", f"{exact:z.4f}", respident="response1")
        both = _add(either, "and")
        _add(both, "vargte", f"{exact - margin:z.4f}", respident="response1")
        _add(both, "varlte", f"{exact + margin:z.4f}", respident="response1")
    else:
        response = _add(shown, "response_lid", ident="response1", rcardinality="Single")
        choices = _add(response, "render_choice")
        for number, option in enumerate(checkpoint.options):
            choice = _add(choices, "response_label", ident=f"choice{number}")
            _add(choice, "material/mattext", _inert(html_text(option)), texttype="text/html")
        answer = f"choice{checkpoint.options.index(checkpoint.answer)}"
        _add(right, "conditionvar/varequal", answer, respident="response1")
    _add(right, "setvar", 100, action="Set", varname="SCORE")
    feedback = _add(item, "itemfeedback", ident="general_fb")
    _add(feedback, "flow_mat/material/mattext", working, texttype="text/html")


def _manifest(ident: str, pictures: Sequence[str]) -> bytes:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns=namespace)
    metadata = _add(manifest, "metadata")
    _add(metadata, "schema", "IMS Content")
    _add(metadata, "schemaversion", "1.1.3")
    _add(manifest, "organizations")
    resources = _add(manifest, "resources")
    quiz = _add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    _add(quiz, "file", href=f"{ident}/{ident}.xml")
    _add(quiz, "dependency", identifierref=f"{ident}_file0")
    meta = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    files = {f"{ident}/assessment_meta.xml": meta} | dict.fromkeys(pictures, "webcontent")
    for number, (path, kind) in enumerate(files.items()):
        resource = _add(
            resources, "resource", identifier=f"{ident}_file{number}", type=kind, href=path
        )
        _add(resource, "file", href=path)
    return _xml(manifest)
