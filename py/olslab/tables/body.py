"""Finds a table by its body, the largest block of like rows, and then looks above it for names."""

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby

from olslab.tables.cells import BLANK, COLUMNS, VALUES, WORD, count_values, shape_of
from olslab.tables.lines import BETWEEN, SAMPLE, filled, is_inked, spread, width_of

# The role of a row is a letter, so that a whole file is one string to search with patterns.
DATA = "D"
PARTIAL = "p"  # data with gaps or typos
LABEL = "l"  # a row's name, with nothing measured
WORDS = "w"  # names, or perhaps data with words or years in place of its values
NAMES = "N"  # names or units, which cannot be data
NOTE, COMMENT, GAP = "nc "
SPACER = "_"  # a blank line in a file that has one after every row
HEADING, BLANKS = NAMES + WORDS, GAP + SPACER

# Read upwards from the body: its ragged first rows, up to three remarks, and the rows of names.
_RAGGED = f"[{PARTIAL}{LABEL}{BLANKS}]*+"
_ABOVE = f"(?:{_RAGGED}[{NOTE}{COMMENT}]){{0,3}}{_RAGGED}([{HEADING}][{HEADING}{SPACER}]*)"
_CAPTION = re.compile(r"[^\W\d][^\0]*:")  # such as Source:
_AFTER_A_BREAK = f"(?:(?<![{DATA}{PARTIAL}{SPACER}])|(?<=[^{DATA}{PARTIAL}]{SPACER})){DATA}"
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
        # A row of one cell may well be a line of prose, so it has less of a vote.
        self.width = max(widths, key=lambda width: widths[width] * (3 if width > 1 else 2))
        self.typical = [line for line in sample if width_of(line) == self.width]
        shapes = list(map(shape_of, self.typical))
        columns = dict(enumerate(map("".join, zip(*shapes, strict=True))))
        self.texts = [i for i, c in columns.items() if c.count(WORD) > count_values(c)]
        valued = (i for i, c in columns.items() if count_values(c) and i not in self.texts)
        self.measured = {i: max(VALUES, key=columns[i].count) for i in valued}
        """By position, the sort of each column of values."""
        middle = len(shapes) // 2
        self.usually_filled = sorted(len(shape) - shape.count(BLANK) for shape in shapes)[middle]
        self._usual_fits = sorted(self.compare(line)[0] for line in self.typical)[middle]
        self._wholes = [self._whole_numbers(line) for line in {*self.typical[:SAMPLE]}]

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
            roles = re.sub(rf"(?<=\S){GAP}", SPACER, roles)
        # The first row after a break gets a full look: it may be another table's row of years.
        return re.sub(_AFTER_A_BREAK, lambda data: role(lines[data.start()]), roles)

    def _is_comment(self, line: str) -> bool:
        """Between separators, # and % may name a column. #3 is a rank, and #N/A is missing."""
        return bool(re.match(r"[#%]([ \0#%]|$)|//" if self.spaced else r"#([ #]|\0*$)|//", line))

    def _role(self, line: str) -> str:
        if not is_inked(line):
            return GAP
        shape, cells, (fits, words, others) = shape_of(line), filled(line), self.compare(line)
        if self._is_comment(line) or (re.match(r"#[^\d\0]", line) and words and not fits):
            return COMMENT
        # A wide row fills at least half as many cells as is usual. A header's corner may be blank.
        usual, corner = self.usually_filled, shape[0] == BLANK
        is_wide = 2 * len(cells) >= usual and len(cells) + corner >= min(usual, 2)
        is_whole = width_of(line) == self.width
        has_name = any(shape[i : i + 1] == WORD for i in self.texts)
        if not self.measured:
            return DATA if is_wide else LABEL
        if is_wide and self._is_numbered_heading(line):
            return WORDS
        if is_whole and 2 * fits > self._usual_fits and 4 * words <= fits:
            return DATA
        if _count_units(cells) == len(cells) and (words or not has_name):
            return NAMES
        if not is_wide and (words + others > fits or (words and not is_whole)):
            return NOTE  # a title, or a line of a preamble such as Elevation,12,m
        if words + others > fits:
            # A row with a name of its own and one or two words for values may be data.
            return NAMES if words and not fits and (words > 2 or not has_name) else WORDS
        if fits or is_wide:
            return PARTIAL
        is_sentence = len(cells) == 1 and re.search(r"[:：]| .+ .+ ", cells[0][:200])
        return NOTE if is_sentence or not self.texts else LABEL

    def _is_numbered_heading(self, line: str) -> bool:
        """As land,2019,2020 is, or the ,0,1,2 that pandas writes, if other rows are unlike it."""
        numbers = self._whole_numbers(line)
        if line[0] == BETWEEN and len(numbers) > 1 and numbers == [*range(len(numbers))]:
            return not any(row.startswith(BETWEEN) for row in self.typical[1:])
        if not _are_years(numbers) or len(numbers) + len(self.texts) < 2:
            return False
        if len(numbers) > 2:
            return sum(map(_are_years, self._wholes)) <= 1
        # One or two years could well be data, unless all other numbers are far off.
        return sum(any(700 < number < 6000 for number in row) for row in self._wholes) <= 1

    def _whole_numbers(self, line: str) -> list[int]:
        """A row's values, if all are whole and have at most four digits."""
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
        # A span that the user gave may begin with its own names.
        top = min(block.start, first + (roles[first] in HEADING)) if span else block.start
        found = self._header_of(top)
        self.header = found if header is None else header
        if self.header:  # the data starts under it and any units
            start = len(roles) - max(len(roles[self.header + 1 :].lstrip(NAMES + BLANKS)), 1)
        else:
            start = found or len(roles[:top].rstrip(PARTIAL + SPACER))
        ends = (k for k in range(block.stop, len(lines)) if not self._goes_on(k))
        self.span = span or range(start, next(ends, len(lines)))

    def _blocks(self) -> list[range]:
        """The runs of data. Only the heading of another table ends one."""
        first, last = self.roles.find(DATA), self.roles.rfind(DATA)
        top, edges = set(self.lines[:first]), [first]
        for between in re.finditer(f"(?<={DATA})[^{DATA}]+(?={DATA})", self.roles):
            if {*between[0]} & {*HEADING} and {*between[0]} & {NOTE, GAP}:
                # What only repeats the top of the file is a new page of the same table.
                new = {self.roles[k] for k in range(*between.span()) if self.lines[k] not in top}
                edges += between.span() if new & {*HEADING, NOTE, LABEL} else ()
        return list(map(range, edges[::2], [*edges[1::2], last + 1]))

    def _goes_on(self, k: int) -> bool:
        """Whether a row under the block is still data, with gaps or typos."""
        if _CAPTION.match(self.lines[k]) and not _CAPTION.match(self.mould.typical[-1]):
            return False
        return self.roles[k] in PARTIAL + LABEL + WORDS + SPACER

    def _cells_lacking(self, k: int) -> int:
        return self.mould.width - width_of(self.lines[k])

    def _header_of(self, top: int) -> int:
        """The best of the nearest rows of words above a body, or else a comment that names it."""
        if not self.mould.measured:
            return top
        if above := re.match(_ABOVE, self.roles[:top][::-1]):
            stack = range(top - above.end(), top - above.start(1))
            best = max(stack, key=lambda k: self._merit(k, stack, NOTE in above[0]))
            if not self.mould.spaced or self._cells_lacking(best) in (0, 1):
                return best
        k = len(self.roles[:top].rstrip(PARTIAL + BLANKS)) - 1
        is_names = self.roles[k] == COMMENT and not count_values(shape_of(self._bare(k)))
        return k if is_names and len(filled(self._bare(k))) == self.mould.width else 0

    def _merit(self, k: int, stack: range, over_a_note: bool) -> tuple[int, int]:
        """A header has many names, all different, and no units. Of equals, the upper one wins."""
        mould, cells = self.mould, filled(self.lines[k])
        names, units, (_, words, _) = len(cells), _count_units(cells), mould.compare(self.lines[k])
        if k > stack[0] and 2 * units >= len(cells):
            names -= units
        if mould.spaced:
            names -= 2 * abs(self._cells_lacking(k))
        score = 3 * names + len({*cells}) + min(words, 2)
        # The lower wins if the upper may be a title, cut up by spaces or by one comma.
        is_narrow = mould.usually_filled <= 2 and not mould.texts and not over_a_note
        return score, k if mould.spaced or is_narrow or len({*cells}) < len(cells) else -k

    def _bare(self, k: int) -> str:
        """A row of names, less the mark that leads it in `# x, y` or in `Data:  x  y`."""
        lead = r"^[#%/][#%/ ]*\0?|,(?=\0)" if self.roles[k] == COMMENT else r"^\w+:  +"
        return re.sub(lead, "", self.lines[k])

    def names(self) -> list[str]:
        if not (k := self.header):
            return [""] * self.mould.width
        names, above = self._bare(k).split(BETWEEN), self.lines[k - 1].split(BETWEEN)
        if self.roles[k - 1] in HEADING and len(above) == len(names):
            # A name that stands beside two rows of headings is written in the upper one.
            return [own if own.strip() else upper for own, upper in zip(names, above, strict=True)]
        return names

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

        found = []
        for part in range(self.header or self.span.start), range(self.span.stop, len(self.lines)):
            for cells, run in groupby((k for k in part if self.roles[k] != SPACER), width):
                rows = list(run)
                has_names = len(filled(self.lines[rows[0] - 1])) >= max(cells - 1, 2)
                if cells and len(rows) >= (2 if has_names else 6):
                    found.append((rows[0], rows[-1]))
        return found[:8]


def _count_units(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(_UNIT, cell)) for cell in cells)


def _are_years(numbers: list[int]) -> bool:
    return bool(numbers) and all(1800 < number < 2100 for number in numbers)
