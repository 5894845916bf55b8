"""Quizzes, numbers and written answers: how they are read, and that secrets stay secret."""

import gzip
import json
import re

import numpy as np
import pytest
import zstandard

from olslab.errors import InputError
from olslab.site import node
from olslab.site.builder import build
from olslab.site.lesson.carried import secret_files
from olslab.site.lesson.document import read_lesson
from olslab.site.lesson.key import answer_key
from olslab.site.paths import STATIC
from olslab.site.publish.hosted import static_site
from olslab.site.publish.scorm import scorm_package
from tests.support.lessons import SAMPLER, fence, write


def key_of(folder, text):
    return answer_key(read_lesson(write(folder, {"lesson.md": "# T\n" + text})))


@pytest.mark.parametrize(
    ("option", "words", "feedback"),
    [
        ("A long\n      Option\n  Good.", "A long Option", "Good."),
        ("A long\nOption\n  Good.", "A long Option", "Good."),
        ("A long\n  option\n  Good.", "A long option", "Good."),
        ("A long\n  option\n\n  Good.\n  Very.", "A long option", "Good. Very."),
        ("Short\n  Good, and\n  wrapped.", "Short", "Good, and wrapped."),
        ("Short\n  good.", "Short", "good."),
        ("Short\n  Good.\n\n  Very.", "Short", "Good. Very."),
        ("Short\n  Good.\n<!--\n- [ ] Hidden\n  No.\n-->", "Short", "Good."),
    ],
)
def test_an_option_and_its_feedback(tmp_path, option, words, feedback):
    [quiz] = key_of(tmp_path, fence("quiz q", f"Why?\n- [x] {option}\n- [ ] Other\n  No."))
    assert [(o["text"], o["feedback"]) for o in quiz["options"]] == [
        (words, feedback),
        ("Other", "No."),
    ]


@pytest.mark.parametrize(
    ("line", "title", "points", "secret"),
    [
        ("A title points=2.5 secret", "A title", 2.5, True),
        ("secret points=3 A title", "A title", 3, True),
        ("The secret of OLS", "The secret of OLS", 1, False),
    ],
)
def test_points_and_secret(tmp_path, line, title, points, secret):
    [entry] = key_of(tmp_path, fence(f"written w {line}", "Why?"))
    assert (entry["title"], entry["points"], entry["secret"]) == (title, points, secret)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (fence("number n", "How much?"), "then its answer"),
        (fence("number n", "How much?\n- [x] about 3"), ":4: Write the value"),
        (fence("number n", "How much?\n- [x] 3 ± 1\n- [ ] 3.5"), ":5: This wrong value is within"),
        (fence("written w points=many", "Why?"), "Points are a number"),
        (fence("written w secret=true", "Why?"), "points=2 secret"),
        (fence("written w Why Secret", "Why?"), "points=2 secret"),
        (fence("quiz q secret", "How?\n- [x] So\n      Right.\n- [ ] No"), "may be feedback"),
        ("It is [42]{.content-hidden}.", "would be published"),
        (fence("number secret", "How much?\n- [x] 3"), "needs an id"),
        (fence("written w Why (secret)", "Why?"), "points=2 secret"),
        ("\n    ```number n secret\n    - [x] 3\n    ```\n", "would publish it"),
        (fence("written w"), "holds its question"),
        (fence("written w", "Why?") + fence("solution w secret", "So."), "belongs to"),
        (fence("writen w", "Why?"), "Did you mean 'written'"),
    ],
)
def test_slips(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        key_of(tmp_path, text)


# For each number block: what is typed, and the option that it is. -1 is none, and None unreadable.
TYPED = {
    "- [x] 0.75 ± 0.01\n- [ ] 1.33": {
        **dict.fromkeys(["0.74", "0.76", " .75 ", "0,75", "3/4", "7.5E-1", "+0.75", "０.７５"], 0),
        "1.34": 1,
        "0.7601": -1,
        "-0.75": -1,
        "0": -1,
        **dict.fromkeys(["", "0.75 cm", "75%", "1/0", "0x1", "Infinity", "1/2/3", "0.7.5"], None),
    },
    "- [x] −1200 +- 1%": {"−1,212": 0, "-1 188": 0, "-1213": -1, "1200": -1},
    "- [x] 3": {"3.0": 0, "3.1": -1},
    "- [x] 0.67": {"2/3": 0, "0.676": -1},
}


def test_judging_a_number(tmp_path):
    blocks = [fence(f"number n{i}", f"How much?\n{options}") for i, options in enumerate(TYPED)]
    job = list(zip(key_of(tmp_path, "".join(blocks)), map(list, TYPED.values()), strict=True))
    script = f"""import {{ judge }} from {json.dumps((STATIC / "ui" / "answers.js").as_uri())};
        const verdicts = {json.dumps(job)}.flatMap(([key, all]) => all.map((typed) => judge(key, typed)));
        console.log(JSON.stringify(verdicts));"""
    verdicts = json.loads(node.run(write(tmp_path, {"judge.mjs": script})))
    expected = [option for typed in TYPED.values() for option in typed.values()]
    assert [v.get("option", -1) if v["readable"] else None for v in verdicts] == expected
    assert [v["correct"] for v in verdicts] == [option == 0 for option in expected]


def opened(data):
    """A file's bytes, and those of whatever is packed inside it."""
    yield data
    if data.startswith(b"\x1f\x8b"):
        yield gzip.decompress(data)
    elif data.startswith(b"\x28\xb5\x2f\xfd"):
        yield zstandard.ZstdDecompressor().decompressobj().decompress(data)
    for text in re.findall(rb'id="pack:[^"]+"[^>]*>([^<]*)', data):
        digits = np.frombuffer(text.replace(b"}", b"<"), np.uint8).reshape(-1, 5) - ord("(")
        yield from opened((digits @ 85 ** np.arange(4, -1, -1)).astype(">u4").tobytes())


def test_no_edition_for_learners_holds_a_secret(tmp_path):
    built = build(write(tmp_path, SAMPLER), "pypi", lean=True)
    site = static_site(built)
    editions = [
        {"olslab-offline.html": site.pop("olslab-offline.html")},
        site,
        scorm_package(built),
    ]
    for edition in editions:
        contents = [part for data in edition.values() for part in opened(data)]

        def holds(text, contents=contents):
            return any(text.encode() in part for part in contents)

        # What a learner does get is found, in the course's pack and in the exported notebook.
        assert holds("Not for {arguments[0]}")
        assert any(b'"nbformat"' in part and b"Shift it." in part for part in contents)
        for secret in "len('HUSH')", '"HUSH"', " HUSH", "8675.3", "4242.4", "two thirds of a unit":
            assert not holds(secret), secret
        for unnamed in "key.txt", "marks.csv", "shift.py":
            assert not holds(f'"{unnamed}"'), unnamed
    quiz = re.search(r'(?s)id="pick".*?</fieldset>', site["index.html"].decode())[0]
    assert not re.search("correct|good|Right|data-options", quiz)

    key = json.dumps(answer_key(built.document))
    assert all(secret in key for secret in ("len('HUSH')", "8675.3", "two thirds of a unit"))
    assert list(secret_files(built.document)) == ["data/key.txt"]


def test_a_secret_option_is_whole_and_its_feedback_stays_apart(tmp_path):
    options = "- [x] Use polyfit\n  numpy's is right, since\n  it fits.\n- [ ] A long\n      option\n  No."
    [quiz] = key_of(tmp_path, fence("quiz q secret", f"How?\n{options}"))
    assert [option["text"] for option in quiz["options"]] == ["Use polyfit", "A long option"]
