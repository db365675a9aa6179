"""`mlref course`: exercises for a student, and grading and problem sheets for a lecturer."""

import os
import shlex
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from mlref.cli.sources import check_outputs
from mlref.cli.terminal import progress_bar, wrapped
from mlref.course import folders, grading, handout, results
from mlref.course.exercise import BUNDLED, HINT_LEVELS, SETTINGS, Exercise, find_exercises
from mlref.course.gradescope import bundle
from mlref.course.problems import kinds
from mlref.course.runner import Limits, on_termination
from mlref.course.sheets import read_roster, sheet_files
from mlref.course.students import find_students
from mlref.errors import InputError, listing, no_such
from mlref.files import file_type, write_whole

app = typer.Typer(
    help="Do the exercises, or run a course. Start with: mlref course start DIR",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Only = Annotated[
    list[str] | None,
    typer.Option(help="Only these exercises: 2, gain or 1-3. Repeat for more.", metavar="WHICH"),
]
Own = Annotated[
    Path | None,
    typer.Option(help="A folder of exercises to use instead of mlref's.", metavar="DIR"),
]
Hidden = Annotated[
    Path | None, typer.Option(help="Private tests, as DIR/01_entropy/test_*.py.", metavar="DIR")
]
Seconds = Annotated[float, typer.Option(help="The time allowed for one answer.", metavar="N")]
Megabytes = Annotated[int, typer.Option(help="The memory allowed for one answer.", metavar="N")]
Output = Annotated[Path, typer.Option(help="A new folder for the results.", metavar="DIR")]
Where = Annotated[Path, typer.Option("--in", help="Where your exercises are.", metavar="DIR")]


@app.callback()
def _tidy_up_if_terminated(context: typer.Context) -> None:
    context.with_resource(on_termination())


@app.command(no_args_is_help=True)
def start(
    folder: Annotated[Path, typer.Argument(help="Where to put them.", metavar="DIR")],
    only: Only = None,
    exercises: Own = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Bring the folder's tests and hints up to date.")
    ] = False,
) -> None:
    """Copy the exercises into a folder. No answer is ever overwritten."""
    chosen = find_exercises(exercises or BUNDLED, only or ())
    if refresh:
        folder = handout.course_folder(folder)
        replaced = handout.refresh(chosen, folder)
        copies = f"Replaced {listing(replaced, 3)}. The old ones end in .old."
        print(wrapped(copies if replaced else f"The tests in {folder} are up to date."))
        return
    added = handout.hand_out(chosen, folder)
    if old := handout.outdated(chosen, folder):
        print(wrapped(f"Kept your {listing(old, 3)}. To replace such files, add --refresh."))
    if not added:
        print(wrapped(f"{folder} already has these exercises. Nothing was changed."))
        return
    new = [e for e in chosen if any(name.startswith(f"{e.name}/") for name in added)] or chosen
    print(wrapped(f"Added {len(added)} file{'s' * (len(added) > 1)} to {folder}."))
    print(f"Next:\n  cd {shlex.quote(str(folder))}")
    _show_steps(new[0], new[0].name)


@app.command()
def status(folder: Where = Path()) -> None:
    """Show your score in each exercise, and what is next."""
    exercises = find_exercises(handout.course_folder(folder))
    marks = handout.current_marks(exercises)
    rows = [(name, part, results.progress(part)) for name, part in marks.items()]
    print(results.score_table(rows, results.every(marks)), end="\n\n")
    if left := [e for e in exercises if results.progress(marks[e.name]) != "done"]:
        print(wrapped(f"Next: {left[0].title}"))
        _show_steps(left[0], os.path.relpath(left[0].folder))
    else:
        print("Every exercise is done.")


def _show_steps(exercise: Exercise, folder: str) -> None:
    print(f"  edit {Path(folder, exercise.answer.name)}\n  pytest {shlex.quote(folder)}")


@app.command()
def hint(
    exercise: Annotated[
        str | None, typer.Argument(help="A number or a name. By default, the one you are on.")
    ] = None,
    function: Annotated[
        str | None, typer.Argument(help="By default, the first that needs work.")
    ] = None,
    level: Annotated[
        int, typer.Option(help="1 nudges, and 3 gives the steps.", min=1, max=HINT_LEVELS)
    ] = 1,
    folder: Where = Path(),
) -> None:
    """Give a hint for the function that you are working on."""
    if exercise is None and (folder / SETTINGS).is_file():
        exercise = folder.resolve().name
    choices = find_exercises(handout.course_folder(folder), [exercise] if exercise else ())
    if function:
        chosen, name = choices[0], function
    elif not (task := handout.next_task(choices)):
        print("Every test passes, so there is nothing to hint at.")
        return
    elif not task[1].function:  # the file as a whole does not run
        print(f"First mend {task[0].name}:\n{results.indented(task[1].message)}")
        return
    else:
        chosen, name = task[0], task[1].function
    if name not in chosen.hints:
        raise no_such(f"hint in {chosen.name} for", name, chosen.hints)
    print(f"{chosen.name}, {name}:")
    for number, text in enumerate(chosen.hints[name][:level], 1):
        print(wrapped(text, f"  {number}. ", " " * 5))
    if level < HINT_LEVELS:
        place = "" if folder == Path() else f" --in {shlex.quote(str(folder))}"
        print(f"For more: mlref course hint {chosen.name} {name} --level {level + 1}{place}")


@app.command(no_args_is_help=True)
def grade(
    submissions: Annotated[Path, typer.Argument(help="The folder of the students' work.")],
    output: Output = Path("grades"),
    only: Only = None,
    hidden: Hidden = None,
    exercises: Own = None,
    seconds: Seconds = Limits.seconds,
    megabytes: Megabytes = Limits.megabytes,
    jobs: Annotated[
        int, typer.Option(help="How many to run at once.", metavar="N", show_default=False)
    ] = Limits.jobs,
) -> None:
    """Grade a class, into a gradebook and feedback for each student.

    This is not a security sandbox. It contains accidents, but students' code runs with all your
    rights. Use a container or a spare account for code that you do not trust.
    """
    limits = Limits(seconds, megabytes, jobs)
    assignment = grading.Assignment.find(exercises or BUNDLED, only or (), hidden)
    students = find_students(submissions, assignment.exercises)
    folders.check_new(output)
    if submissions.resolve() in output.resolve().parents:
        raise InputError(f"{output} would be among the submissions. Name another with --output.")
    with progress_bar():
        reports = grading.grade(students, assignment, limits)
    folders.write_folder(output, grading.grade_files(reports))

    totals = [results.every(report.marks) for report in reports.values()]
    mean = f"{fmean(map(results.score, totals)):.1f} out of {results.points(totals[0]):g}"
    print(f"Graded {len(reports):,} submission{'s' * (len(reports) > 1)}. The mean is {mean}.")
    if odd := [student for student, report in reports.items() if report.notes]:
        print(wrapped(f"See the gradebook's notes on the files of {listing(odd)}."))
    print(wrapped(f"Wrote {output / 'gradebook.csv'}, and feedback in {output / 'feedback'}."))
    if (output / "private").is_dir():
        print(wrapped(f"Keep {output / 'private'} to yourself: it shows the hidden tests."))


@app.command()
def gradescope(
    output: Annotated[Path, typer.Option(help="The zip to write.", metavar="FILE")] = Path(
        "autograder.zip"
    ),
    only: Only = None,
    hidden: Hidden = None,
    exercises: Own = None,
    seconds: Seconds = Limits.seconds,
    megabytes: Megabytes = 512,
) -> None:
    """Make an autograder to upload to Gradescope."""
    file_type(output, ["zip"])
    check_outputs([output], [])
    folders.check_new(output)
    assignment = grading.Assignment.find(exercises or BUNDLED, only or (), hidden)
    write_whole(output, bundle(assignment, Limits(seconds, megabytes)))
    print(wrapped(f"Wrote {output}, which grades {listing(e.name for e in assignment.exercises)}."))


@app.command(no_args_is_help=True)
def problems(
    key: Annotated[str, typer.Option(help="The course's secret: any words.", metavar="TEXT")],
    student: Annotated[
        list[str] | None, typer.Option(help="An identifier. Repeat for more.", metavar="ID")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A list or a CSV file of identifiers.", metavar="FILE")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The roster's heading for them.", metavar="NAME")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The roster's encoding, if not UTF-8.", metavar="NAME")
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            help=f"{', '.join(kinds())}. Repeat for more; all by default.", metavar="NAME"
        ),
    ] = None,
    output: Output = Path("problems"),
) -> None:
    """Make each student a sheet of problems, with solutions."""
    students = (student or []) + (read_roster(roster, column, encoding) if roster else [])
    folders.check_new(output)
    with progress_bar():
        files = sheet_files(students, key, list(dict.fromkeys(kind or kinds())))
    folders.write_folder(output, files)
    print(wrapped(f"Made problems for {listing(students, most=3)}."))
    print(wrapped(f"Print {output / 'sheets.html'}, and keep {output / 'solutions.html'}."))
