"""The page's fonts, and the same sans for its plots. Cut-down copies get a name of their own."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from olslab.site import cache, node

PLOT_FONT = "matplotlib/mpl-data/fonts/ttf/olslab-sans.ttf"
_FACES = [
    ("Serif", "source-serif-4", 400, "normal"),
    ("Serif", "source-serif-4", 400, "italic"),
    ("Serif", "source-serif-4", 600, "normal"),
    ("Sans", "source-sans-3", 400, "normal"),
    ("Sans", "source-sans-3", 600, "normal"),
    ("Code", "source-code-pro", 400, "normal"),
]
_COMMON = "".join(map(chr, range(32, 127))) + "\xa0‘’“”–—−×²³·…µ‹›°¹↑↓"
_GREEK, _TRANSPOSE = "αθρ", "ᵀ"  # what results use beyond Latin-1
_FEATURES = ["kern", "liga", "ssty", "dtls"]


def _file(package: str, script: str, weight: int = 400, style: str = "normal") -> Path:
    return (
        node.modules()
        / "@fontsource"
        / package
        / "files"
        / f"{package}-{script}-{weight}-{style}.woff2"
    )


def _cut(source: Path, name: str, keep: set[int] | None, flavor: str | None = "woff2") -> Path:
    def make() -> bytes:
        font, out = TTFont(source, recalcTimestamp=False), io.BytesIO()
        cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=_FEATURES))
        cutter.populate(unicodes=keep or font.getBestCmap())
        cutter.subset(font)
        for record in font["name"].names:
            if record.nameID in (1, 3, 4, 6):  # the font licence reserves the original names
                record.string = name
        font.flavor = flavor
        font.save(out)
        return out.getvalue()

    return cache.file(
        "fonts", cache.digest(source, name, sorted(keep or ()), flavor, _FEATURES), make
    )


def first_fonts(url: Callable[[str, Path], str]) -> list[str]:
    """The first screen's. Any that arrives after the page's first layout costs it another."""
    return [url(f"{face[0].lower()}.woff2", _common_part(*face)) for face in _FACES]


def _common_part(family: str, package: str, weight: int, style: str) -> Path:
    return _cut(_file(package, "latin", weight, style), f"olslab-{family}", set(map(ord, _COMMON)))


def plot_font() -> Path:
    return _cut(_file("source-sans-3", "latin"), "olslab-sans", None, flavor=None)


def _math_letters(mathml: str) -> set[int]:
    """The characters in use, with the italic letters that browsers put in place of single ones."""
    italics = {*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6FC, 0x1D716)}
    unwritten = {0x302, 0x304, 0x305, ord("√")}  # accents and the root, which the browser draws
    return {*map(ord, mathml), *italics, *unwritten}


def _ranges(letters: str) -> str:
    codes = set(map(ord, letters))
    starts, ends = (sorted(code for code in codes if code + step not in codes) for step in (-1, 1))
    return ",".join(f"U+{start:X}-{end:X}" for start, end in zip(starts, ends, strict=True))


def font_faces(mathml: str, url: Callable[[str, Path], str]) -> Iterator[str]:
    def face(
        family: str, path: Path, weight: int = 400, style: str = "normal", only: str = ""
    ) -> str:
        letters = _ranges(only)
        address = url(f"{family.lower()}.woff2", path)
        return (
            f'@font-face{{font-family:"olslab {family}";src:url({address});'
            f"font-weight:{weight};font-style:{style};font-display:swap;"
            f"{f'unicode-range:{letters}' if only else ''}}}"
        )

    for family, package, weight, style in _FACES:
        yield face(family, _common_part(family, package, weight, style), weight, style)
        latin = _file(package, "latin", weight, style)
        rarer = "".join(sorted({*map(chr, TTFont(latin).getBestCmap())} - {*_COMMON}))
        extras = {rarer: latin, _GREEK: _file(package, "greek", weight, style)}
        if family != "Code":  # only the sans has this sign, and its width would misalign code
            extras[_TRANSPOSE] = _file("source-sans-3", "latin-ext", weight, style)
        for signs, source in extras.items():
            yield face(
                family, _cut(source, f"olslab-{family}", set(map(ord, signs))), weight, style, signs
            )
    if mathml:
        yield face(
            "Math", _cut(_file("stix-two-math", "latin"), "olslab-math", _math_letters(mathml))
        )
