"""The options that say how to read a file, and `olslab read`, which shows how it was read."""

import argparse
import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from olslab.errors import InputError
from olslab.wording import printable

if TYPE_CHECKING:
    from olslab.tables.decisions import Decision
    from olslab.tables.table import Table

_AS_THEY_ARE = ("member", "sheet", "encoding", "delimiter", "decimal", "turned", "header")
MOST_ALTERNATIVES = 4


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="text, a workbook or Stata, perhaps zipped")
    add = parser.add_argument_group("to correct how the file is read").add_argument

    def repeated(flag: str, metavar: str, help: str, type: Any = str) -> None:
        add(flag, action="append", default=[], metavar=metavar, help=help, type=type)

    add("--member", metavar="NAME", help="the file in a zip")
    add("--sheet", metavar="NAME")
    add("--encoding")
    add("--delimiter", metavar="comma|semicolon|tab|bar|colons|spaces|aligned|gaps")
    add("--decimal", metavar=".|,")
    add("--turned", action=argparse.BooleanOptionalAction, help="the table runs across the page")
    add("--header", type=int, metavar="ROW", help="the row of names, or 0 for none")
    add("--rows", metavar="FIRST-LAST", help="the rows that hold the data")
    add("--columns", metavar="FIRST-LAST", help="the columns that hold it, counted from 1")
    repeated("--skip", "ROW", "a row that is not data", int)
    repeated("--keep", "ROW", "a row that is data", int)
    repeated("--cell", "CELL=TEXT", "such as B7=70")
    repeated("--missing", "[COLUMN=]WORD", "such as absent, or age=0")
    repeated("--kind", "COLUMN=KIND", "such as cyl=category")


def read(args: argparse.Namespace) -> "Table":
    from olslab import read_table
    from olslab.tables.choices import span_of

    missing: dict[str, list[str]] = {}
    for column, _, word in (entry.rpartition("=") for entry in args.missing):
        missing.setdefault(column, []).append(word)
    if odd := [entry for entry in (*args.cell, *args.kind) if "=" not in entry]:
        raise InputError(f"{odd[0]!r} lacks an equals sign, as in B7=70 or cyl=category.")
    kinds = dict(entry.rsplit("=", 1) for entry in args.kind)
    table = read_table(
        args.file,
        **{key: vars(args)[key] for key in (*_AS_THEY_ARE, "skip", "keep")},
        rows=args.rows and span_of(args.rows),
        columns=args.columns and span_of(args.columns),
        cells=dict(entry.split("=", 1) for entry in args.cell),
        missing=missing,
        kinds=kinds,
    )
    for name in filter(None, (*kinds, *missing)):
        table.column(name)
    return table


def add_command(commands: Any) -> None:
    parser = commands.add_parser("read", help="show how a file is read")
    parser.add_argument("--json", action="store_true", help="print every decision as JSON")
    add_options(parser)


def run(args: argparse.Namespace) -> None:
    table = read(args)
    if args.json:
        print(json.dumps([{"option": d.option, **asdict(d)} for d in table.decisions], indent=2))
        return
    lines = [repr(table)]
    for decision in table.decisions:
        if decision.notable:
            others = (_flags(decision, value) for value in decision.others[:MOST_ALTERNATIVES])
            lines += [str(decision), *(f"  or: {flags}" for flags in others if flags)]
    for name, column in table.columns.items():
        if column.unreadable:
            try:
                table.numbers(name)
            except InputError as error:
                lines.append(str(error))
    print(printable("\n".join(lines)))


def _flags(decision: "Decision", value: Any) -> str:
    """What to add to the command for a decision to have this value."""
    match decision.option:
        case "kinds":
            flags = [f"--kind={decision.column}={value}"]
        case "missing":
            flags = [f"--missing={decision.column}={word}" for word in value]
        case "skip" | "keep":
            flags = [
                f"--{decision.option}={row}" for row in value if len(value) <= MOST_ALTERNATIVES
            ]
        case "rows" | "columns":
            flags = [f"--{decision.option}={value[0]}-{value[1]}"]
        case "turned":
            flags = ["--turned" if value else "--no-turned"]
        case option:
            flags = [f"--{option}={value}"]
    return shlex.join(flags)
