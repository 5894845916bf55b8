"""Small files in the formats that the reader takes."""

import io
import zipfile

import openpyxl

import olslab

CLASS = "Ann,1,52\nBob,2,55\nCy,3,61\nDi,4,64\nEd,5,70\nFi,6,71\n"


def reader_in(folder):
    def read(contents, **options):
        (folder / "data").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return olslab.read_table(folder / "data", **options)

    return read


def values(table):
    return {name: table[name].tolist() for name, c in table.columns.items() if c.kind != "label"}


def workbook(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def stata(columns, **options):
    import pandas as pd

    out = io.BytesIO()
    pd.DataFrame(columns).to_stata(out, write_index=False, **options)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return out.getvalue()
