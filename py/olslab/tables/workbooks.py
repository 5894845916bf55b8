"""The cells of spreadsheets and Stata files, as text. Each library loads only when it is needed."""

import io
import re
import warnings
import zipfile
from importlib import import_module
from typing import Any

from olslab.errors import InputError
from olslab.tables.cells import count_values, shape_of
from olslab.tables.choices import place_of
from olslab.tables.decisions import Decision
from olslab.tables.limits import check_counts, check_size
from olslab.tables.lines import BETWEEN
from olslab.wording import listing

PEEKED_ROWS = 60

_SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_UNSAVED_FORMULA = re.compile(
    rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>'
)


def _library(name: str, what: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise InputError(
            f"Reading {what} takes {name}, which this copy of olslab lacks. Save the table as CSV."
        ) from None


def stata_lines(data: bytes) -> list[str]:
    pandas = _library("pandas", "a Stata file")
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = pandas.read_stata(io.BytesIO(data), convert_categoricals=False)
            check_counts(cells=frame.size, lines=len(frame))
            try:
                labelled = pandas.read_stata(io.BytesIO(data))
            except ValueError:  # two values share a label
                labelled = frame
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(
            "This Stata file is damaged, or of a version that is not known."
        ) from error
    columns = []
    for name, column in labelled.items():
        # Numbers of which only a few have labels, such as 99 for "refused", are still numbers.
        words = column.dtype == "category" and all(
            isinstance(v, str) for v in column.cat.categories
        )
        cells = zip((column if words else frame[name]).array, column.isna(), strict=True)
        columns.append([name, *("" if gap else _text(value) for value, gap in cells)])
    return list(map(BETWEEN.join, zip(*columns, strict=True)))


def sheet_lines(data: bytes, sheet: str | None, decisions: list[Decision]) -> list[str]:
    calamine = _library("python_calamine", "a workbook")
    try:
        data, has_merges = _prepared(data) if data.startswith(b"PK") else (data, True)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet)
        names = [s.name for s in book.sheets_metadata if (s.visible, s.typ) == shown]
        chosen, page = (sheet, None) if sheet in names else _first_table(book, names, has_merges)
        others = [name for name in names if name != chosen]
        decisions.append(
            Decision("sheet", chosen, others, value=names, notable=bool(others) and not sheet)
        )
        if sheet not in (None, chosen):
            raise InputError(f"There is no sheet {sheet!r}. The sheets are {listing(names)}.")
        return _lines(
            page or book.get_sheet_by_name(chosen, load_merged_cells=has_merges), has_merges
        )
    except InputError:
        raise
    except calamine.PasswordError:
        raise InputError("This workbook has a password. Save a copy without one.") from None
    except Exception as error:  # a damaged workbook can fail anywhere in several parsers
        raise InputError("This is not a workbook, or it is damaged.") from error


def _prepared(data: bytes) -> tuple[bytes, bool]:
    """A zipped workbook that is safe to open, and whether its format tells of merged cells.

    A formula with no saved value would pass for an empty cell, so it is turned into its text.
    """
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [item for item in archive.infolist() if "media/" not in item.filename]
    check_size(sum(item.file_size for item in parts), "Unpacked, the workbook")
    mended = {}
    for name in filter(_SHEET_PART.fullmatch, archive.namelist()):
        xml = archive.read(name)
        if cells := _FILLED_CELL.findall(
            xml
        ):  # the library sets aside room for the whole rectangle
            widest = max({letters for letters, _ in cells}, key=lambda c: (len(c), c))
            row, column = place_of((widest + cells[-1][1]).decode())
            check_counts(cells=(row + 1) * (column + 1))
        if b"<f" in xml and _UNSAVED_FORMULA.search(xml):
            mended[name] = _UNSAVED_FORMULA.sub(
                rb'<c \1 t="inlineStr"><is><t>=\2</t></is></c>', xml
            )
    if mended:
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as written:
            for item in parts:
                written.writestr(item.filename, mended.get(item.filename) or archive.read(item))
        data = copy.getvalue()
    return data, "content.xml" not in archive.namelist()


def _first_table(book: Any, names: list[str], has_merges: bool) -> tuple[str, Any]:
    """The first sheet with rows of several values, or else the one with the most values."""
    most, best = -1, None
    for name in names:
        page = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        peeked = page.to_python(nrows=PEEKED_ROWS)
        counts = [count_values(shape_of(_line(row[:100]))) for row in peeked]
        if sum(count > 1 for count in counts) > 1:
            return name, page
        if (found := 2 * sum(counts) + bool(peeked)) > most:
            most, best = found, (name, page)
    if best is None:
        raise InputError("The workbook has no visible sheet of cells.")
    return best


def _lines(page: Any, has_merges: bool) -> list[str]:
    last_row, last_column = page.end or (0, 0)
    check_counts(cells=(last_row + 1) * (last_column + 1))
    rows = page.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in page.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1] if left <= last_column else ():
            row[left] = rows[top][left]
    return list(map(_line, rows))


def _line(row: list[Any]) -> str:
    return BETWEEN.join(map(_text, row))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.replace(BETWEEN, "")
    if isinstance(error := getattr(value, "value", None), str):  # such as #DIV/0!
        return error
    return str(value).removesuffix(".0").removesuffix(" 00:00:00")
