"""The command line's grammar."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ..scene.scene import CURVES, STUDIES, VIEWS

COMMANDS = {
    "fit": "fit a learner and report; several files give one table",
    "plot": "write a figure, a run's animation or a lesson's handout",
    "mark": "judge hand-ins by an exercise's conditions",
    "list": "the learners with their settings, the data sets, lessons, figures and exercises",
    "paper": "repeat Franc and Hlaváč's experiment: Table 1 and Figure 1",
    "launcher": "put STPR among the applications, on macOS or Linux",
}
DATA = "a points file, a folder of images, a .stpr scene, or the id of a data set, lesson, figure or exercise"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"stpr: {message} (see {self.prog} --help).\n")


def _add_scene_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--test", metavar="DATA", help="test points")
    add("--learner", metavar="ID", help="see stpr list")
    add(
        "--set",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="a learner's setting, or a generator's as data.KEY; repeatable",
    )
    add("--columns", metavar="A,B,…", default="", help="the features, by name or number; or all, pca or counts")
    add("--axes", metavar="A,B", default="", help="the two features on show, if there are more; or pca or lda")
    add("--curves", choices=list(CURVES), help="what stands above the points of one feature")
    add("--view", metavar="ID", choices=[*VIEWS, *STUDIES], help=f"with the plot: {', '.join(VIEWS | STUDIES)}")
    add("--label", metavar="C", default="", help="the column of classes; or none")
    add(
        "--standardise",
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="the default: if the features' spreads are unlike",
    )
    add("--encoding", metavar="NAME", default="", help="of a text file, such as cp1252")
    add("--sheet", metavar="NAME", default="", help="a workbook's sheet")
    add(
        "--plugin",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help="run this file, and use its learner or kernel; with fit, several get a row each",
    )
    add("--check", metavar="ID", help="check the learner against this built-in one")
    add("--step", metavar="N", type=int, help="stop at this step of the run")
    add("--panels", metavar="KEY=A,B,…", help="the learner side by side at these steps or values, such as step=0,1,5")
    add("--colours", "--colors", metavar="#RRGGBB,…", default="", help="by class")
    add("--x-limits", "--xlim", metavar="LOW,HIGH", help="write --x-limits=-1,2 for a negative one")
    add("--y-limits", "--ylim", metavar="LOW,HIGH")
    add("--slide", metavar="N", type=int, help="just this slide of a lesson")


def _add_figure_options(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument_group("figure").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        required=required,
        help=".pdf, .svg, .png, .eps; .gif for the run; .html for a lesson",
    )
    add("--preset", choices=["default", "slide", "column", "greyscale"], default="default")
    add("--size", help="such as 12x9cm, 6in or 1920x1080px")
    add("--dpi", type=float)
    add("--theme", choices=["light", "dark", "contrast", "greyscale"])
    add("--text-scale", metavar="FACTOR", type=float)
    add("--title")
    add("--x-label", "--xlabel", metavar="TEXT")
    add("--y-label", "--ylabel", metavar="TEXT")
    add("--formulas", action="store_true", default=None, help="typeset $…$ in the title and the labels")
    add("--paper", choices=["a4", "letter"], help="of a handout")
    add("--legend", action=argparse.BooleanOptionalAction)
    add("--transparent", action="store_true", default=None)
    add("--curve", action="store_true", default=None, help="the run's curve beneath the plot")
    add("--results", action="store_true", default=None, help="each learner's settings and errors beneath the plot")
    add("--show", metavar="LAYERS", default="", help="such as test,truth")
    add("--hide", metavar="LAYERS", default="", help="such as regions,errors")
    add("--steps", action="store_true", help="a PDF page for each step of the run")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    command = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    listing = "other commands:\n" + "\n".join(f"  stpr {name:8} {purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        f"stpr {command}".strip(),
        description=COMMANDS.get(command, "open the window"),
        epilog=None if command else listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command={"": "window", "list": "catalogue"}.get(command, command))
    if command in ("", "fit", "plot"):
        parser.add_argument(
            "data", metavar="DATA", nargs={"": "?", "fit": "+"}.get(command), default="ripley", help=DATA
        )
        _add_scene_options(parser)
    if command in ("plot", "paper"):
        _add_figure_options(parser, required=command == "plot")
    if command == "mark":
        parser.add_argument("exercise", metavar="EXERCISE", help="your own copy, or a built-in one's id")
        parser.add_argument("files", metavar="FILE", nargs="+", help="a scene, a folder of them, or a .py file to run")
    if command in ("fit", "mark", "list"):
        parser.add_argument("--json", action="store_true")
    if command == "fit":
        parser.add_argument("--csv", action="store_true", help="the table, even for one file")
    if command == "list":
        parser.add_argument("--plugin", metavar="FILE.py", type=Path, action="append", default=[])
    if command == "paper":
        parser.add_argument("--table", metavar="FILE", type=Path, help="also write the table, as .csv or .tex")
    if command == "launcher":
        parser.add_argument("--remove", action="store_true")
    if not command:
        parser.add_argument("--desktop", action="store_true", help="tell of a bad file in the window, for launchers")
        parser.add_argument("--version", action="version", version=f"STPR {__version__}")
    return parser.parse_intermixed_args(arguments[bool(command) :])
