"""Finds a table by its body, the largest block of like rows, and then looks above it for names."""

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby, pairwise

from olslab.tables.cells import BLANK, COLUMNS, MISSING, VALUES, WORD, count_values, shape_of
from olslab.tables.lines import BETWEEN, SAMPLE, filled, is_inked, spread, width_of

# The role of a row is a letter, so that a whole file is one string to search with patterns.
DATA = "D"
PARTIAL = "p"  # data with gaps or typos
LABEL = "l"  # a row's name, with nothing measured
WORDS = "w"  # names, or perhaps data with words or years in place of its values
NAMES = "N"  # names or units, which cannot be data
NOTE, COMMENT, GAP = "nc "
LEADING = "_"  # a blank line in a file that has one after every row
HEADING, BLANKS = NAMES + WORDS, GAP + LEADING

# Read upwards from the body: its ragged first rows, up to three remarks, and the rows of names.
_RAGGED = f"[{PARTIAL}{LABEL}{BLANKS}]*+"
_ABOVE = f"(?:{_RAGGED}[{NOTE}{COMMENT}]){{0,3}}{_RAGGED}([{HEADING}][{HEADING}{LEADING}]*)"
_AFTER_A_BREAK = f"(?:(?<![{DATA}{PARTIAL}{LEADING}])|(?<=[^{DATA}{PARTIAL}]{LEADING})){DATA}"
_UNIT = (
    r"(?i)[(\[].*[)\]]|units?|[-–%$€£Ω]|(°|deg ?)[cf]?|usd|eur|lbs?|hz|mol|min|ppm|pa"
    r"|(?!n/?a$)(\w{1,4}/\w{1,4}\S?|[kcmµn]?[gmslvanjw][²³]?)"
    r"|(second|minute|hour|day|year|metre|meter|gram|volt|dollar|degree)s?"
)


class Mould:
    """What most rows of a table have in common, and the role that any row plays among them."""

    def __init__(self, lines: list[str], spaced: bool) -> None:
        self.spaced = spaced
        sample = list(filter(is_inked, spread([line for line in lines if line.strip(" \0")])))
        # Comments, and then rows with no value, have no say unless there is nothing else.
        sample = [line for line in sample if not self._is_comment(line)] or sample or [""]
        sample = [line for line in sample if count_values(shape_of(line))] or sample
        widths = Counter(map(width_of, sample))
        self.width = max(widths, key=lambda width: widths[width] * (2 + (width > 1)))
        self.typical = [line for line in sample if width_of(line) == self.width]
        shapes = list(map(shape_of, self.typical))
        columns = dict(enumerate(map("".join, zip(*shapes, strict=True))))
        self.texts = [i for i, c in columns.items() if c.count(WORD) > count_values(c)]
        valued = (i for i, c in columns.items() if count_values(c) and i not in self.texts)
        self.measured = {i: max(VALUES, key=columns[i].count) for i in valued}
        """By position, the sort of each column of values."""
        self.ink = sorted(len(shape) - shape.count(BLANK) for shape in shapes)[len(shapes) // 2]
        """How many cells a middling row fills."""
        self._fits = sorted(self.compare(line)[0] for line in self.typical)[len(shapes) // 2]
        self._wholes = [self._wholes_in(line) for line in {*self.typical[:SAMPLE]}]

    def compare(self, line: str) -> tuple[int, int, int]:
        """How many of a row's cells in the measured columns fit, are words, or are other values."""
        shape = shape_of(line).ljust(COLUMNS)
        found = "".join("=" if shape[i] == sort else shape[i] for i, sort in self.measured.items())
        return found.count("="), found.count(WORD), count_values(found)

    def roles(self, lines: list[str]) -> str:
        """In the midst of a long file, a row of the right length with any number in it is data."""
        number = r"[-+−.,$€£( ]*+\d[-+\d.,:/ eET%$€£)]*+(?:\0|$)" if self.measured else r"\w"
        glance, gaps = re.compile(rf"(?!#)(?:[^\0]*+\0)*?{number}").match, self.width - 1
        ends, role = 3 * SAMPLE, lru_cache(100)(self._role)
        head, middle, tail = lines[:ends], lines[ends:-ends], lines[ends:][-ends:]
        found = [DATA if glance(s) and s.count(BETWEEN) == gaps else role(s) for s in middle]
        roles = "".join([*map(role, head), *found, *map(role, tail)])
        if roles.count(DATA + GAP) > 1 + 2 * roles.count(DATA + DATA):
            roles = re.sub(rf"(?<=\S){GAP}", LEADING, roles)
        # The first row after a break gets a full look: it may be another table's row of years.
        return re.sub(_AFTER_A_BREAK, lambda data: role(lines[data.start()]), roles)

    def _is_comment(self, line: str) -> bool:
        """Between separators, # and % may name a column. #3 is a rank, and #N/A is missing."""
        return bool(re.match(r"[#%]([ \0#%]|$)|//" if self.spaced else r"#([ #]|\0*$)|//", line))

    def _role(self, line: str) -> str:
        if not is_inked(line):
            return GAP
        shape, cells, (fits, words, others) = shape_of(line), filled(line), self.compare(line)
        if self._is_comment(line) or (line[0] == "#" and shape[0] == WORD and words > fits == 0):
            return COMMENT
        # A wide row fills half as many cells as is usual. A header's corner may be blank.
        wide = len(cells) + (shape[0] == BLANK) >= min(self.ink, 2) and 2 * len(cells) >= self.ink
        if not self.measured:
            return DATA if wide else LABEL
        if counted := wide and self._counts_along(line):
            return NAMES if counted > 2 else WORDS
        if (whole := width_of(line) == self.width) and 2 * fits > self._fits and 4 * words <= fits:
            return DATA
        units, named = _count_units(cells), any(shape[i : i + 1] == WORD for i in self.texts)
        if units == len(cells) and (words or not named):
            return NAMES
        if not whole and fits and words and (not wide or (shape[0] == WORD and 0 in self.measured)):
            return NOTE  # a line of a preamble, such as Elevation,12,m
        if words + others > fits or (words > 1 and whole):
            # A row with a name of its own and one or two words for values may be data.
            only_names = 2 * units > len(cells) or (not fits and (words > 2 or not named))
            return NOTE if not wide else NAMES if words > fits and only_names else WORDS
        if fits or wide or shape.lstrip()[:1] == MISSING:
            return PARTIAL
        is_sentence = len(cells) == 1 and re.search(r"[:：]| .+ .+ ", cells[0][:200])
        return NOTE if is_sentence or not self.texts else LABEL

    def _counts_along(self, line: str) -> int:
        """How many cells count, as in land,2019,2020 or ,0,1,2, if the other rows do not."""
        numbers, corner = self._wholes_in(line), shape_of(line)[0]
        if _counts(numbers) and sum(map(_counts, self._wholes)) <= 1:
            enough = len(numbers) > 3 if corner == WORD else corner == BLANK and numbers[0] == 0
            if enough or (_are_years(numbers) and sum(map(_are_years, self._wholes)) <= 1):
                return len(numbers)
        # Years in any order, or a lone one beside names, need all other numbers to be far off.
        near = (any(700 < number < 6000 for number in row) for row in self._wholes)
        return int(_are_years(numbers) and len(numbers) + len(self.texts) > 1 and sum(near) <= 1)

    def _wholes_in(self, line: str) -> list[int]:
        cells = zip(line.split(BETWEEN), shape_of(line), strict=False)
        found = [c.strip() for i, (c, s) in enumerate(cells) if i in self.measured and s in VALUES]
        return list(map(int, found)) if all(c.isdecimal() and len(c) < 5 for c in found) else []


class Body:
    """The `span` of a table's rows, and its `header` row or 0. Whichever is not given is found."""

    def __init__(self, lines: list[str], spaced: bool, header: int | None, span: range) -> None:
        """`lines` starts with a blank, so that a row's position is its number."""
        first, stop = (span.start, span.stop) if span else ((header or 0) + 1, len(lines))
        if header and not span:  # only the rows up to a gap are sure to be of its table
            stop = next((k for k in range(first + 4, stop) if not lines[k].strip(BETWEEN)), stop)
        self.lines, self.mould = lines, Mould(lines[first:stop], spaced)
        self.roles = roles = self.mould.roles(lines)
        blocks = [block for block in self._blocks() if block.stop > first] or [range(first, stop)]
        block = blocks[0] if header or span else max(blocks, key=len)
        top = min(block.start, first + (roles[first] in HEADING)) if span else block.start
        names = self._header_of(top)
        self.header = names if header is None else header
        # A body goes on, both ways, through rows with gaps or typos.
        start, stop = names or len(roles[:top].rstrip(PARTIAL + LEADING)), block.stop
        if self.header:  # from under the header and any units
            start = len(roles) - max(len(roles[self.header + 1 :].lstrip(NAMES + BLANKS)), 1)
        while stop < len(lines) and self._goes_on(stop):
            stop += 1
        self.span = span or range(start, stop)

    def _goes_on(self, k: int) -> bool:
        if re.match(r"[^\W\d][^\0]*:", self.lines[k]):  # a caption, such as Source:
            return False
        if self.roles[k] == NAMES:  # with no heading to be part of, a word or two are typos
            _, words, _ = self.mould.compare(self.lines[k])
            return words < 3 and width_of(self.lines[k]) == self.mould.width
        return self.roles[k] in PARTIAL + LABEL + WORDS + LEADING

    def _blocks(self) -> list[range]:
        """The runs of data. Only the heading of another table ends one."""
        first, last = self.roles.find(DATA), self.roles.rfind(DATA)
        top, ends = set(self.lines[:first]), [first]
        for gap in re.finditer(f"(?<={DATA})[^{DATA}]+(?={DATA})", self.roles):
            if {*gap[0]} & {*HEADING} and {*gap[0]} & {NOTE, GAP}:
                # What repeats the top of the file is a new page of the same table.
                new = {self.roles[k] for k in range(*gap.span()) if self.lines[k] not in top}
                ends += gap.span() if new & {*HEADING, NOTE, LABEL} else ()
        return list(map(range, ends[::2], [*ends[1::2], last + 1]))

    def _header_of(self, top: int) -> int:
        """Of the nearest rows of words above a body, the one that best tells the columns apart."""
        lines, mould = self.lines, self.mould

        def misfit(k: int) -> int:
            return (mould.width - width_of(lines[k])) * mould.spaced

        def merit(k: int) -> tuple[int, int]:
            """Many names, all different, and no units. Of equals, the upper is the header."""
            cells = filled(lines[k])
            units = _count_units(cells) * (k > stack[0])
            names = len(cells) - units * (2 * units >= len(cells)) - 2 * abs(misfit(k))
            score = 3 * names + len({*cells}) + min(mould.compare(lines[k])[1], 2)
            # But a title above may pass for names where spaces divide it, or one comma does.
            titled = mould.spaced or (NOTE not in between and mould.ink <= 2 and not mould.texts)
            return score, k if titled or len({*cells}) < len(cells) else -k

        if not mould.measured:
            return top
        if match := re.match(_ABOVE, self.roles[:top][::-1]):
            stack, between = range(top - match.end(), top - match.start(1)), match[0]
            if misfit(best := max(stack, key=merit)) in (0, 1):
                return best
        k = len(self.roles[:top].rstrip(PARTIAL + BLANKS)) - 1
        names = _uncommented(lines[k]) if self.roles[k] == COMMENT else ""
        return k if len(filled(names)) == mould.width and not count_values(shape_of(names)) else 0

    def names(self) -> list[str]:
        k, line = self.header, self.lines[self.header]
        names = (_uncommented(line) if self.roles[k] == COMMENT else line).split(BETWEEN)
        above = self.lines[k - 1].split(BETWEEN)
        if k and self.roles[k - 1] in HEADING and len(above) == len(names):
            # A name that stands beside two rows of headings is written in the upper one.
            return [own if own.strip() else upper for own, upper in zip(names, above, strict=True)]
        return names if k else [""] * self.mould.width

    def is_doubtful(self) -> bool:
        """Whether there is no header, or it might be data or a mere comment."""
        fits, _, _ = self.mould.compare(self.lines[self.header])
        return not self.header or fits > 0 or self.roles[self.header] == COMMENT

    def data_rows(self) -> list[int]:
        """The rows of the span, less blanks, comments, remarks and the heading again."""
        lines, roles = self.lines, self.roles
        names, heading = lines[self.header], set(lines[: self.span.start])

        def is_data(k: int) -> bool:
            remark = roles[k] == NOTE and not count_values(shape_of(lines[k]))
            again = roles[k] in HEADING + NOTE and lines[k] in heading
            return not (remark or again or roles[k] in COMMENT + BLANKS)

        return [k for k in self.span if lines[k] != names and (roles[k] == DATA or is_data(k))]

    def other_tables(self) -> list[tuple[int, int]]:
        """The first and last of each run of other rows that hold numbers and are of one length."""

        def width(k: int) -> int:
            line = self.lines[k]
            numeric = self.roles[k] != COMMENT and re.search(r"(^|\0) *-?[\d.,]*\d *(\0|$)", line)
            return width_of(line) if numeric and len(filled(line)) > 1 else 0

        found, top = [], self.header or self.span.start
        for part in range(top), range(self.span.stop, len(self.lines)):
            rows = (k for k in part if self.roles[k] != LEADING)
            for cells, (first, *rest) in groupby(rows, width):
                named = len(filled(self.lines[first - 1])) >= max(cells - 1, 2)
                found += [(first, rest[-1])] if cells and len(rest) > (0 if named else 4) else []
        return found[:8]


def _uncommented(line: str) -> str:
    """The names in a comment such as `# x, y`, which is how NumPy writes a header."""
    return re.sub(r"^[#%/][#%/ ]*\0?|,(?=\0)", "", line)


def _count_units(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(_UNIT, cell)) for cell in cells)


def _counts(numbers: list[int]) -> bool:
    return len(numbers) > 1 and {b - a for a, b in pairwise(numbers)} <= {1, -1, 5, 10}


def _are_years(numbers: list[int]) -> bool:
    return bool(numbers) and all(1800 < number < 2100 for number in numbers)
