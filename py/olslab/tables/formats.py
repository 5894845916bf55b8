"""From a file's bytes to a grid of text, whatever the format."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import dataclass

from olslab.errors import InputError
from olslab.tables import workbooks
from olslab.tables.choices import Choices
from olslab.tables.decisions import Decision
from olslab.tables.dialect import divide
from olslab.tables.limits import MOST, MOST_BYTES, check_counts, check_size
from olslab.tables.lines import width_of
from olslab.tables.listed import as_lines, bundled_text
from olslab.wording import listing

ENCODINGS = {
    "cp1252": "Western",
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8)",
    "cp866": "Cyrillic (DOS)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jis_2004": "Japanese (EUC)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "euc_kr": "Korean (EUC)",
}
# A table has too few words to tell more encodings apart than these.
_LIKELY = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LIKELY += ["cp1252", "cp1251", "koi8-r", "cp932", "gb18030", "euc_kr"]

_AS_CSV = "Save the table as CSV or .xlsx."
_COPY = "Copy the table out of it and paste it, or save it as CSV."
_UNPACK = "Unpack it first. Only .zip and .gz are opened here."
# By how it starts: what a file is, and what to do about it.
_UNREADABLE = {
    rb"\$FL[23]": ("an SPSS file", "In SPSS, choose File, Save As, and the type CSV."),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*": ("a SAS file", "Export it as CSV."),
    rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]": ("an R data file", "In R, save it with write.csv."),
    rb"MATLAB \d": ("a MATLAB file", "In MATLAB, save it with writetable."),
    rb"PAR1": ("a Parquet file", _AS_CSV),
    rb"ARROW1|FEA1": ("an Arrow or Feather file", _AS_CSV),
    rb"\x89HDF|CDF[\x01\x02\x05]": ("an HDF5 or NetCDF file", _AS_CSV),
    rb"\x93NUMPY": ("a NumPy array", "Save it with numpy.savetxt."),
    rb"\x80[\x02-\x05]": ("a Python pickle", _AS_CSV),
    rb"SQLite format": ("an SQLite database", _AS_CSV),
    rb"%PDF": ("a PDF document", _COPY),
    rb"\{\\rtf": ("a rich-text document", _COPY),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|\0{3}.ftyp": ("a picture", _AS_CSV),
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": ("an archive", _UNPACK),
    rb"(\xef\xbb\xbf)?\s*(?i:<!|<html|<table|<meta)": ("a web page", _COPY),
    rb"(\xef\xbb\xbf)?\s*<\?xml": ("XML", _AS_CSV),
    rb"(\xef\xbb\xbf)?\s*(\{\s*\"|\[\s*[\[{])": ("JSON", _AS_CSV),
    rb".*\x1b\[[\d;]*m": ("a terminal's output with colour codes", "Save it with colours off."),
}
# Likewise for the formats that are zips, by a file that each holds.
_ZIPPED_DOCUMENTS = {
    "word/document.xml": ("a Word document", _COPY),
    "ppt/presentation.xml": ("a PowerPoint presentation", _COPY),
    "Index/Document.iwa": ("a Numbers or Pages document", "Export it as CSV or .xlsx."),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\0-\x02]\x01")
_TABLE_NAME = re.compile(r"\.([ct]sv|txt|dat|data|tab|xls[xmb]?|ods|dta)$", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    lines: list[str]
    """Blank ones included, so that a line's place is its number in a spreadsheet, less one."""
    delimiter: str | None = None
    """None where the format itself keeps the cells apart."""
    header: int | None = None
    """The row of names, if the format says which it is."""


def read_grid(data: bytes, choices: Choices, decisions: list[Decision]) -> Grid:
    check_size(len(data))
    try:
        data = _unpacked(data, choices.member, decisions)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
        raise InputError("This archive or workbook is damaged, or was cut short.") from error
    if _STATA.match(data):
        return Grid(workbooks.stata_lines(data), header=1)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        grid = Grid(workbooks.sheet_lines(data, choices.sheet, decisions))
    else:
        for start, (what, advice) in _UNREADABLE.items():
            if re.match(start, data[:1000], re.DOTALL):
                raise InputError(f"This is {what}, not a text table or a workbook. {advice}")
        grid = _divided(_decoded(data, choices.encoding, decisions), choices.delimiter, decisions)
        if choices.delimiter:
            return grid
    text = bundled_text(grid.lines)
    return _divided(text, choices.delimiter, decisions) if text else grid


def _divided(text: str, delimiter: str | None, decisions: list[Decision]) -> Grid:
    lines, (best, *others) = divide(as_lines(text), delimiter)
    if len(text) > MOST["cells"]:
        check_counts(cells=sum(map(width_of, lines)))
    decisions[:] = [d for d in decisions if d.topic != "delimiter"]
    decisions.append(Decision("delimiter", best, others, notable=False))
    return Grid(lines, best)


def _decoded(data: bytes, chosen: str | None, decisions: list[Decision]) -> str:
    import chardet  # not needed for a workbook

    found = (
        chosen
        or chardet.detect(
            data,
            max_bytes=MOST_BYTES,
            include_encodings=_LIKELY,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
    )
    if found is None:
        raise InputError(f"This is not a text table or a workbook. {_AS_CSV}")
    guessed = not (chosen or found.startswith("utf") or data.isascii())
    others = [name for name in ENCODINGS if name != found]
    decisions.append(
        Decision("encoding", found, others, value=ENCODINGS.get(found, found), notable=guessed)
    )
    try:
        text = data.decode(found, errors="replace")
    except LookupError:
        raise InputError(f"Unknown encoding {found!r}.") from None
    return text.lstrip("\ufeff").replace("\0", "").rstrip("\r\n\x1a")  # DOS ends a file in 1A


def _unpacked(data: bytes, member: str | None, decisions: list[Decision]) -> bytes:
    """The table inside a .gz or a .zip. Anything else, a workbook included, is left as it is."""
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"Unpacked, the file is over the limit of {MOST_BYTES // 10**6} MB.")
    if not data.startswith(b"PK\x03\x04"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}
    if sizes.keys() & _WORKBOOK_PARTS:
        return data
    for part in sizes.keys() & _ZIPPED_DOCUMENTS:
        raise InputError("This is {}, not a workbook. {}".format(*_ZIPPED_DOCUMENTS[part]))
    names = [name for name in sizes if not re.search(r"(^|/)(\.|__MACOSX)", name)]
    names.sort(key=lambda name: (not _TABLE_NAME.search(name), name.count("/"), -sizes[name]))
    if not names:
        raise InputError("The archive is empty.")
    chosen = member if member in names else names[0]
    others = [name for name in names if name != chosen]
    decisions.append(
        Decision("member", chosen, others, value=sorted(names), notable=bool(others) and not member)
    )
    if member not in (None, chosen):
        raise InputError(f"The archive has no file {member!r}. It has {listing(names)}.")
    check_size(sizes[chosen], "Unpacked, the file")
    if archive.getinfo(chosen).flag_bits & 1:
        raise InputError("The archive has a password. Unpack it first.")
    with archive.open(chosen) as file:
        return file.read(MOST_BYTES)
