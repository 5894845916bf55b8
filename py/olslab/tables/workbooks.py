"""The cells of spreadsheets and Stata files, as text. Each library loads only when it is needed."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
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

Merges = list[tuple[tuple[int, int], tuple[int, int]]]
"""The first and the last cell of each, by row and column."""

_AS_TEXT = "Written out, the text in the workbook"
_SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml|content\.xml")
_UNSAVED_IN_XLSX = (
    rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>'
)
_AS_TEXT_IN_XLSX = rb'<c \1 t="inlineStr"><is><t>=\2</t></is></c>'
_ODS_TAG = rb'<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])((?:[^>"]++|"[^"]*+")*+)>'
_ODS_TAG += rb"((?:[^<]++|<(?!/?table:))*+)"  # and the text in it
# A formula whose value is empty text has no type either, but it has a paragraph.
_UNSAVED_IN_ODS = (
    rb'<table:table-cell (?![^<]*value-type)(?=[^<]*formula="\w*:?(=[^"]*)"[^<]*<(?!text:p))'
)
_AS_TEXT_IN_ODS = rb'<table:table-cell office:value-type="string" office:string-value="\1" '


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
        data, merges = _prepared(data) if data.startswith(b"PK") else (data, None)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(book.get_sheet_by_name, load_merged_cells=merges is None)
        shown = (calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet)
        names = [s.name for s in book.sheets_metadata if (s.visible, s.typ) == shown]
        chosen, page = (sheet, load(sheet)) if sheet in names else _first_table(load, names)
        others = [name for name in names if name != chosen]
        decisions.append(
            Decision("sheet", chosen, others, value=names, notable=bool(others) and not sheet)
        )
        if sheet not in (None, chosen):
            raise InputError(f"There is no sheet {sheet!r}. The sheets are {listing(names)}.")
        position = book.sheet_names.index(chosen)
        return _lines(page, page.merged_cell_ranges if merges is None else merges[position])
    except InputError:
        raise
    except calamine.PasswordError:
        raise InputError("This workbook has a password. Save a copy without one.") from None
    except Exception as error:  # a damaged workbook can fail anywhere in several parsers
        raise InputError("This is not a workbook, or it is damaged.") from error


def _prepared(data: bytes) -> tuple[bytes, list[Merges] | None]:
    """A zipped workbook that is safe to open, and each sheet's merges if the library cannot tell.

    The library sets aside room for a sheet's whole rectangle, so that is measured first. A formula
    with no saved value would pass for an empty cell, so it is turned into its text.
    """
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [item for item in archive.infolist() if "media/" not in item.filename]
    check_size(sum(item.file_size for item in parts), "Unpacked, the workbook")
    strings = (archive.read(item) for item in parts if item.filename == "xl/sharedStrings.xml")
    shared = [_length(string) for xml in strings for string in xml.split(b"</si>")]
    mended, merges = {}, None
    for name in filter(_SHEET_PART.fullmatch, archive.namelist()):
        xml = archive.read(name)
        if name == "content.xml":
            merges = _survey_ods(xml)
            xml, formulas = re.subn(_UNSAVED_IN_ODS, _AS_TEXT_IN_ODS, xml)
        else:
            _survey_xlsx(xml, shared)
            xml, formulas = re.subn(_UNSAVED_IN_XLSX, _AS_TEXT_IN_XLSX, xml)
        if formulas:
            mended[name] = xml
    if mended:
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as written:
            for item in parts:
                written.writestr(item.filename, mended.get(item.filename) or archive.read(item))
        data = copy.getvalue()
    return data, merges


def _length(xml: bytes) -> int:
    return len(re.sub(rb"<[^<>]*>", b"", xml))


def _survey_xlsx(xml: bytes, shared: list[int]) -> None:
    """`shared` has the length of each string that is stored once, for any number of cells."""
    uses = map(int, re.findall(rb't="s"[^<>]*><v>(\d+)', xml) if shared else ())
    check_size(sum(shared[k] for k in uses), _AS_TEXT)
    if cells := re.findall(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', xml):
        widest = max({letters for letters, _ in cells}, key=lambda c: (len(c), c))
        row, column = place_of((widest + cells[-1][1]).decode())
        check_counts(cells=(row + 1) * (column + 1))


def _survey_ods(xml: bytes) -> list[Merges]:
    """Cells have no addresses here, and one tag may stand for many. All sheets load at once."""

    def number(name: bytes, attributes: bytes) -> int:
        found = name in attributes and re.search(name + rb'="(\d+)"', attributes)
        return int(found[1]) if found else 1

    merges: list[Merges] = []
    earlier = size = top = bottom = column = height = width = 0
    for match in re.finditer(_ODS_TAG, xml):
        tag, attributes, text = match.groups()
        if tag == b"table":
            merges.append([])
            earlier, bottom, height, width = earlier + height * width, 0, 0, 0
        elif tag == b"table-row":
            top, bottom, column = bottom, bottom + number(b"rows-repeated", attributes), 0
        else:
            left, column = column, column + number(b"columns-repeated", attributes)
            if b"value-type" in attributes or b"formula" in attributes:
                height, width = bottom, max(width, column)
                size += _length(text) * (bottom - top) * (column - left)
                if (rows := number(b"rows-spanned", attributes)) > 1:
                    merges[-1] += [((top, left), (top + rows - 1, left))]
    check_counts(cells=earlier + height * width)
    check_size(size, _AS_TEXT)
    return merges


def _first_table(load: Callable[[str], Any], names: list[str]) -> tuple[str, Any]:
    """The first sheet with rows of several values, or else the one with the most values."""
    most, best = -1, None
    for name in names:
        page = load(name)
        peeked = page.to_python(nrows=PEEKED_ROWS)
        counts = [count_values(shape_of(_line(row[:100]))) for row in peeked]
        if sum(count > 1 for count in counts) > 1:
            return name, page
        if (found := 2 * sum(counts) + bool(peeked)) > most:
            most, best = found, (name, page)
    if best is None:
        raise InputError("The workbook has no visible sheet of cells.")
    return best


def _lines(page: Any, merges: Merges) -> list[str]:
    last_row, last_column = page.end or (0, 0)
    check_counts(lines=last_row + 1, cells=(last_row + 1) * (last_column + 1))
    rows = page.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in merges:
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
