"""Notebooks, MyST and Quarto as lessons, and what travels with any lesson. Nothing here runs a cell."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olslab.errors import InputError
from olslab.site.lesson.beside import installed_names
from olslab.site.lesson.carried import app_files, authors_files, course_files
from olslab.site.lesson.document import read_lesson
from olslab.site.lesson.outline import every_token
from olslab.site.paths import LESSON
from tests.support.lessons import code, fence, ipynb, rendered, text, write


def test_a_notebooks_habits(tmp_path):
    book = ipynb(
        text(r"$\newcommand{\E}{\mathbb{E}}$"),
        text(
            '<div class="alert alert-warning" style="color:red" onclick="go()">Mind $ \\E[y] $ <b>here'
        ),
        code("x = 1"),
        text("### Deep\n\nIt costs $5 or $10.\n\\begin{eqnarray}\na &=& b\n- c\n\\end{eqnarray}"),
        text("| a | b |\n|---|---|\n| $|\\beta|$ | 2 |\n\n[up](#Deep) [next](two.ipynb) $\\nope$"),
        text(
            '<script>go()</script><img src="a.png" width=90 onerror="go()"> ![](attachment:b.png)\n'
            '<a href="javascript:go()">x</a> <a id="config"></a><iframe src="https://example.org/v"></iframe>',
            attachments={"b.png": {"image/png": "QUJD\n"}},
        ),
        text("### Ask\n" + fence("number n", "Is $\\E$ one?\n- [x] 1") + fence("data", "1 2")),
        code("y = x", tags=["remove-cell"]),
        code(""),
    )
    document, html = rendered(write(tmp_path, {"my_lab.ipynb": book, "a.png": "", "two.ipynb": ""}))
    assert (document.title, document.shared) == ("my lab", True)
    assert [block.kind for block in document.blocks.values()] == ["cell", "number", "cell"]
    assert re.search(r'<div class="callout warning">Mind <math.*𝔼.*</b></div>.*\[cell-', html, re.S)
    assert "<h2 id=deep>Deep</h2>" in html
    assert "$5 or $10" in html
    assert "<mtable" in html
    assert "<li>" not in html
    assert "<td>2</td>" in html
    assert '<a href="#deep">up</a> <a>next</a> <code>\\nope</code>' in html
    assert '<img src="assets/picture.png" alt="" loading="lazy" width="90">' in html
    assert 'src="data:image/png;base64,QUJD"' in html
    assert '<a href="https://example.org/v">' in html
    assert not re.search('go\\(\\)|color:red|<iframe|id="config"', html)
    assert re.search(r"<details.*Hidden code.*\[cell-\w+\]\s*</details>", html, re.S)
    places = [re.search(r"cell \d+, line \d+", warning)[0] for warning in document.warnings]
    assert places == ["cell 8, line 1", "cell 5, line 5", "cell 5, line 5"]


MYST = """---
kernelspec: {name: python3, language: python}
---
(top)=
# Title

% A comment
See {eq}`loss` and {ref}`the end <end>`, by {cite}`gauss`.

$$
e^2
$$ (loss)

````{exercise} Try
:label: end
Do it.
```{code-cell} ipython3
:name: attempt
:tags: [raises-exception]
1 / 0
```
````

:::{warning}
Careful.
:::

```{raw} html
Elsewhere
```
"""
QUARTO = """---
title: Title
lang: fr
---
See @eq-loss and @fig-fit.

$$
e^2
$$ {#eq-loss}

# Part {#sec-part}

::: {.callout-tip collapse="true"}
## Try
```{python}
#| label: fig-fit
#| fig-cap: The fit
1 / 0
```
:::

::: {.content-hidden}
Elsewhere
```{python}
answer = 42
```
:::

```{python}
#| eval: false
later()
```

```{python}
#| eval: false
#| include: false
Elsewhere = 1
```

::: {.callout-tip .content-visible when-meta="solutions"}
Elsewhere
:::
"""


def test_myst(tmp_path):
    document, html = rendered(write(tmp_path, {"page.md": MYST}))
    [cell] = document.blocks.values()
    assert (cell.id, cell.body, cell.where.line, cell.may_fail) == ("attempt", "1 / 0", 20, True)
    assert 'See <a href="#loss">(1)</a> and <a href="#end">the end</a>, by gauss.' in html
    assert re.search(r'id="loss".*data-number="1".*id="end".*Try.*\[attempt\]\s*</div>', html, re.S)
    assert re.search(r"callout warning.*Warning.*Careful", html, re.S)
    assert not re.search("comment|Elsewhere", html)


def test_quarto(tmp_path):
    document, html = rendered(write(tmp_path, {"page.qmd": QUARTO}))
    [cell] = document.blocks.values()
    assert (document.title, document.language) == ("Title", "fr")
    assert (cell.title, cell.body, cell.where.line) == ("Figure 1: The fit", "1 / 0", 18)
    assert '<a href="#eq-loss">Equation (1)</a> and <a href="#fig-fit">Figure 1</a>' in html
    assert re.search(r"id=sec-part>Part</h2><details.*Try</summary>\s*\[fig-fit\]", html, re.S)
    assert re.search("listing.*later", html)
    assert "Elsewhere" not in html + str([*document.passages()])


def test_a_cells_id_outlasts_the_adding_of_another(tmp_path):
    def ids(*sources):
        return list(read_lesson(write(tmp_path, {"a.ipynb": ipynb(*map(code, sources))})).blocks)

    assert ids("new", "a", "...", "...")[1:] == ids("a", "...", "...")


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.ipynb", "{", "damaged"),
        ("a.ipynb", "[]", "damaged"),
        ("a.ipynb", ipynb({"cell_type": "code"}), "damaged"),
        ("a.ipynb", ipynb(code("x <- 1"), kernelspec={"language": "R"}), "written in R"),
        ("a.ipynb", ipynb(code("1"), text("\n" + fence("quizz q"))), "cell 2, line 2: There is no"),
        ("a.qmd", fence("{quiz} q"), "without braces"),
        ("a.md", "---\nlanguage: de\n---\n# T", "no setting 'language'"),
        ("a.md", "---\nlang: German!\n---\n# T", "by its code"),
        ("a.md", "---\nshared: maybe\n---\n# T", "shared: true"),
        ("a.md", "# T\n\n[Notes](ntoes.pdf)", "a.md:3: There is no file ntoes.pdf"),
        ("a.md", "# T\n\n[Source](a.md)", "may hold answers"),
    ],
)
def test_refusals(tmp_path, name, contents, message):
    with pytest.raises(InputError, match=message):
        rendered(write(tmp_path, {name: contents}))


def test_links_and_anchors(tmp_path):
    lesson = (
        "# A *plain* `title`\n\n### Fit\n\n## Fit\n\n## New {#new #old}\n\n(here)=\n"
        "[a](notes.pdf#page=2) [b](syllabus.html) [c](old.htm)"
    )
    files = dict.fromkeys(["notes.pdf", "syllabus.html", "old.htm"], "")
    document, html = rendered(write(tmp_path, {"a.md": lesson} | files))
    assert (document.title, document.shared) == ("A plain title", False)
    assert re.findall(r'id="?([\w-]+)', html) == ["fit-2", "fit", "new", "old", "here"]
    assert 'href="assets/file.pdf#page=2"' in html
    assert 'href="assets/file" download="syllabus.html"' in html
    assert 'href="assets/file" download="old.htm"' in html


BESIDE = {
    **dict.fromkeys(["lab/a.csv", "lab/marks.csv", "lab/data/b1.csv", "lab/data/paris.csv"], ""),
    **dict.fromkeys(["lab/grades/all.csv", "lab/.env", "lab/key.ipynb", "up/c.csv"], ""),
    "lab/tools.py": "import matplotlib.pyplot as plt\nplt.style.use('book.mplstyle')",
    "lab/book.mplstyle": "",
    "up/helper.py": "",
}


@pytest.mark.parametrize(
    ("source", "travelling"),
    [
        ("read('a.csv'); read('./data/b1.csv')", "a.csv data/b1.csv"),
        ("%matplotlib inline\nread('../up/c.csv')", "../up/c.csv"),
        ("D = Path('..') / 'up'\nread(D / 'c.csv')", "../up/c.csv"),
        ("read(os.path.join(os.getcwd(), 'data', 'b1.csv'))", "data/b1.csv"),
        ("glob.glob(os.path.join('data', '*.csv'))", "data/b1.csv data/paris.csv"),
        ("read(Path.cwd().parent / 'up' / 'c.csv')", "../up/c.csv"),
        ("os.listdir('data')", "data/b1.csv data/paris.csv"),
        ("for i in range(3): read(f'data/b{i}.csv')", "data/b1.csv"),
        ("def load(name): read(name + '.csv')\nload('a')", "a.csv"),
        ("import tools", "book.mplstyle tools.py"),
        ("sys.path.append('../up')\nimport helper", "../up/helper.py"),
        ("x = read('a.csv') +", "a.csv"),
        ("df['grades']; plot(x, '*'); open('.env'); open('key.ipynb'); os.listdir('.')", ""),
    ],
)
def test_only_the_files_that_are_named_travel(tmp_path, source, travelling):
    document = read_lesson(write(tmp_path, {"lab/lab.ipynb": ipynb(code(source))} | BESIDE))
    assert list(authors_files(document)) == travelling.split()


def test_more_files_can_be_asked_for(tmp_path):
    path = write(tmp_path, {"lab/lab.ipynb": ipynb(text("Load `../up/c.csv`."))} | BESIDE)
    carried = set(course_files(read_lesson(path, ["grades"]), {})) - {"course/course.json"}
    assert carried == {"course/files/up/c.csv", "course/files/lab/grades/all.csv"}
    with pytest.raises(InputError, match="matches nothing"):
        authors_files(read_lesson(path, ["nothing"]))


def test_packages_that_a_cell_installs():
    cell = "!pip install -q -U tabulate 'six==1.17.0' # no\n%pip install -r needs.txt git+https://x"
    assert installed_names(cell) == ["tabulate", "six==1.17.0"]


def test_a_lesson_carries_only_the_stock_that_it_uses_or_offers(tmp_path):
    def stock(path):
        names = (
            name.rpartition("/")[2] for name in app_files(read_lesson(path)) if "/lesson/" in name
        )
        return set(names) - {"__init__.py", "datasets.py"}

    def lesson(body):
        return write(tmp_path, {"a.md": "# T\n" + body})

    assert stock(lesson(fence("cell a", "1"))) == set()
    assert stock(lesson(fence("cell a", "open('co2.csv')"))) == {"co2.csv"}
    assert stock(lesson(fence("cell a", "for n in ['co2']: open(n + '.csv')"))) == {"co2.csv"}
    assert "two_paths.py" in stock(lesson(fence("widget two-paths")))
    assert "troubles.py" not in stock(lesson(fence("widget two-paths")))
    offered = stock(lesson(fence("playground")))
    assert offered == {name for name in stock(LESSON) if name.endswith(".csv")} >= {"penguins.csv"}


PIECES = [
    *("# T", "### S {#a}", "", "", "text", "> ", "- ", "- :::", "- ::: a", "    ", "% c", "(a)=", "+++", "[^1]: n", "[^1]"),
    *("```", "````", "```{note} A", "```{python}", "```{code-cell}", "```{math}", "```{figure} a.png"),
    *(":::", "::: {.callout-note}", "::: {.content-hidden}", ":::{tip}", ":label: a", "#| label: a"),
    *("```{exercise-start}", "```{exercise-end}", "```quiz q", "- [x] a", "- [ ] b", "---", "a: ["),
    *("$$", "$x$", "\\begin{align}", "\\end{align}", "@fig-a {ref}`a`", "<h2>H</h2>", "<h1> </h1>"),
    *("<div>", "</div>", "<img>", "<a name=a>", "![](a.png){#a}", "{{< include gone.qmd >}}", ": d"),
]  # fmt: skip


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_page_is_read_or_refused_by_line(tmp_path_factory, lines):
    page = write(tmp_path_factory.getbasetemp(), {"any.qmd": "\n".join(lines)})
    try:
        document = read_lesson(page)
    except InputError as error:
        outcome = str(error)
    else:
        assert [token.tag for token in document.tokens[:3]] == ["h1", "", "h1"]
        assert sum(token.nesting for token in document.tokens) == 0
        outcome = str(document.tokens[0].meta["where"])
    assert "any.qmd:" in outcome


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        (r"\[ E[y] = b \] and \\(a\\), but \[1\] and \$3", ["E[y] = b", "a"]),
        ("$5 and $10, or $5-$10.\n\n5$ or 10$, or 5$.", []),
        (r"2$\times$3 and $ x $, $\S$ and $2 + 2$", [r"\times", "x", r"\S", "2 + 2"]),
        ("> $$\n> a\n> - b\n> $$\n\n`$c$`", ["a\n- b"]),
    ],
)
def test_what_is_mathematics(tmp_path, source, formulas):
    tokens = every_token(read_lesson(write(tmp_path, {"a.qmd": source})).tokens)
    assert [token.content.strip() for token in tokens if token.tag == "math"] == formulas
