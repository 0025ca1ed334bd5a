"""Files that are easily misread, with the expected result for the loader, CLI and window."""

from dataclasses import dataclass, field, replace

import pytest

CLEAN = "密度,mass,kind\n1.5,-20,是\n3,4.25,否\n0.5,6,是\n"
TABS = CLEAN.replace(",", "\t")


@dataclass(frozen=True)
class Case:
    content: str | bytes
    rows: list = field(default_factory=list)
    """Each row's features, and then its class."""
    features: tuple[str, ...] = ()
    note: str = ""
    options: dict[str, str] = field(default_factory=dict)
    """Option values as they are typed on the command line."""
    is_ambiguous: bool = False
    """Whether reading raises without `options`."""
    test: str = ""
    test_rows: list = field(default_factory=list)
    error: str = ""

    def write(self, directory):
        """Write the files, and return their paths. The second is None without a test file."""
        path, test, content = directory / "table.txt", directory / "test.txt", self.content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        test.write_bytes(self.test.encode())
        return path, test if self.test else None

    def check(self, dataset):
        assert not self.error
        assert (_get_rows(dataset), dataset.features) == (self.rows, self.features)
        assert (_get_rows(dataset.test) if dataset.test else []) == self.test_rows
        assert self.note in " ".join(dataset.notes)
        assert bool(dataset.dropped_rows) == ("missing" in self.note)


def _get_rows(dataset):
    return [
        [*x, dataset.classes[index]] for x, index in zip(dataset.x, dataset.labels, strict=True)
    ]


def _make_clean_case(content):
    return Case(content, [[1.5, -20, "是"], [3, 4.25, "否"], [0.5, 6, "是"]], ("密度", "mass"))


def _make_label_case(labels, classes):
    content = "".join(f"{index}.5,{label}\n" for index, label in enumerate(labels))
    return Case(content, [[index + 0.5, name] for index, name in enumerate(classes)], ("x₁",))


def _make_id_case(title, ids=range(1, 11), note="numbering the rows"):
    rows = [[index % 7 + 0.5, "uv"[index % 2]] for index in range(10)]
    lines = [f"{row_id},{x},{label}" for row_id, (x, label) in zip(ids, rows, strict=True)]
    header, name = ([], "x₁") if title is None else ([f"{title},a,c"], "a")
    return Case("\n".join(header + lines), rows, (name,), note)


_PETS = Case("mass,colour,class\n4,red,cat\n9,tan,dog\n", [[4, "cat"], [9, "dog"]], ("mass",))
_AB = Case("a,b,kind\n1,2,u\n3,4,v\n", [[1, 2, "u"], [3, 4, "v"]], ("a", "b"))

CASES = {
    "no header": Case("1,2,a\n3,4,b\n\n", [[1, 2, "a"], [3, 4, "b"]], ("x₁", "x₂")),
    "decimal commas": Case(
        "x;y;c\n1,5;2,5;a\n3,5;4;b", [[1.5, 2.5, "a"], [3.5, 4, "b"]], ("x", "y")
    ),
    "title": _make_clean_case("My melons\n" + CLEAN),
    "comments": _make_clean_case('# one, "two\n# three\n' + CLEAN + "# end"),
    "blank rows": _make_clean_case(CLEAN.replace("\n", "\n\n,,\n  \n")),
    "CRLF": _make_clean_case(CLEAN.replace("\n", "\r\n")),
    **{name: _make_clean_case(CLEAN.encode(name)) for name in ("utf-8-sig", "utf-16", "gbk")},
    "aligned": _make_clean_case(
        "A title of many words\n  密度   mass kind\n  1.5    -20  是\n    3   4.25  否\n  0.5 6 是"
    ),
    "doubled tabs": _make_clean_case(TABS.replace("\t", "\t\t")),
    "missing cells": replace(
        _AB,
        content="a,b,c\nNA,1,u\n1,2,u\n\n,3,v\n4,?,w\n3,4,v\n7,8\n",
        note="4 rows were left out for missing values in a, b, c: lines 2, 5, 6, 8.",
    ),
    "NA as a class": _make_label_case(["NA", "None"], ["NA", "None"]),
    "spelt words": _make_label_case(["yes", "Yes ", "YES", "no"], ["yes", "yes", "yes", "no"]),
    "spelt numbers": _make_label_case(["1", "1.0", "+1", "0"], "1110"),
    "bad cell": Case("a,b,c\n1,2,u\n\n3,1.2.3,v\n", error="Line 4, column 2 (b): “1.2.3”"),
    "cell too many": Case(
        "a,b,c\n1,2,u\n3,4,5,v\n6,7,u", error="Line 3 has a cell too many: “v” is in column 4"
    ),
    "id": _make_id_case("id"),
    "index": _make_id_case("Index"),
    "id in Chinese": _make_id_case("编号"),
    "untitled id": _make_id_case(""),
    "counting column": _make_id_case(None),
    "text left out": replace(_PETS, note="Left out as text: colour."),
    "text chosen": replace(
        _PETS,
        rows=[[4, 1, 0, "cat"], [9, 0, 1, "dog"]],
        features=("mass", "colour=red", "colour=tan"),
        options={"features": "mass,colour"},
    ),
    "unclear label": replace(
        _PETS,
        content="kind,sex,mass\ncat,f,4\ndog,m,9\n",
        options={"label": "kind"},
        is_ambiguous=True,
    ),
    "unclear id": replace(
        _make_id_case(None, range(842_302, 942_302, 10_000), note=""),
        options={"features": "x₁"},
        is_ambiguous=True,
    ),
    "narrow libsvm test file": Case(
        "1 1:7 3:9\n-1 2:8\n",
        [[7, 0, 9, "1"], [0, 8, 0, "-1"]],
        ("x₁", "x₂", "x₃"),
        test="1 2:5\n",
        test_rows=[[0, 5, 0, "1"]],
    ),
    "test columns reordered": replace(
        _AB, test="Kind,b,extra,A\nV,8,0,7\n", test_rows=[[7, 8, "v"]]
    ),
    "test column missing": replace(_AB, test="a,kind\n1,u\n", error="are missing: b."),
    "test class unknown": replace(
        _AB, test="a,b,kind\n1,2,u\n1,2,z\n", error="“z” is not in the training data. It has u, v"
    ),
}

parametrize_cases = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
