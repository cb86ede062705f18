"""The ``coursework`` command. Each subcommand imports what it needs, so that all of them start fast."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="coursework", description="Read, work through and grade the course.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(function=function)
        return sub

    book = command("book", "site.build", "build the website")
    book.add_argument("--out", type=Path, metavar="DIR", help="write the site to DIR/html")
    book.add_argument("--serve", action="store_true", help="then serve it on this computer")
    book.add_argument("--pdf", action="store_true", help="also print the book to a PDF file")

    init = command("init", "workspace.init", "write the chapters and the blank homework as notebooks")
    init.add_argument("folder", type=Path, metavar="DIR")

    lab = command("lab", "workspace.lab", "write the notebooks, then open them in JupyterLab")
    lab.add_argument("folder", type=Path, metavar="DIR", nargs="?", default=Path("shrinkage-course"))

    check = command("check", "grading.hand_in.check", "show what a saved homework earns on the public checks")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")

    grade = command("grade", "grading.batch.grade", "grade a folder, or a zip from Canvas or Moodle")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    grade.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="where the grades and feedback go"
    )
    grade.add_argument(
        "--canvas", type=Path, metavar="CSV", help="fill in this gradebook export as DIR/canvas.csv"
    )
    grade.add_argument("--column", metavar="TITLE", help="its assignment, if not named like 'Homework 1'")
    grade.add_argument("--gradescope", action="store_true", help="write DIR/results.json for one submission")
    grade.add_argument("--homework", metavar="NAME", help="accept only this set, such as homework1")
    grade.add_argument("--jobs", type=positive, metavar="N", help="submissions at once (default: one a core)")
    grade.add_argument(
        "--memory", type=positive, default=2048, metavar="MB", help="for a submission (default: 2048)"
    )
    grade.add_argument(
        "--no-sandbox",
        dest="sandbox",
        action="store_false",
        help="let students' code use your files and network",
    )
    for sub in (check, grade):
        sub.add_argument(
            "--timeout", type=positive, default=20, metavar="SECONDS", help="for a cell (default: 20)"
        )

    solve = command("solve", "handouts.solve", "write the solved notebooks, as a student would hand them in")
    solve.add_argument("folder", type=Path, metavar="DIR")
    solve.add_argument("--student", default="example", metavar="ID", help="whose numbers to use")

    assign = command(
        "assign", "handouts.assign", "write the blank notebooks and public checks from the solutions"
    )
    assign.add_argument("names", nargs="*", metavar="NAME", help="such as homework1 (default: every set)")
    assign.add_argument("--out", type=Path, metavar="DIR", help="write them here, and not into the course")

    for sub in (grade, solve, assign):
        default = Path("exercises", "solutions")
        sub.add_argument("--solutions", type=Path, default=default, metavar="DIR", help=f"default: {default}")
    return top


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(argv))
    module, _, function = options.pop("function").rpartition(".")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a redirected Windows console has no Greek
    # nbformat's validator would load this optional package, which takes over a second to build a grammar for
    # web addresses. No notebook needs it, and None here makes Python treat it as not installed.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        return getattr(import_module(f"coursework.{module}"), function)(**options)
    except (ValueError, OSError, RuntimeError) as error:
        print(f"coursework: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
