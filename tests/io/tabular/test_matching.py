"""A second file, read in the terms of the first."""

import openpyxl
import pytest

from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError
from perceptron_gui.io.tabular import read_rows_to_predict, read_test_rows

NAMED = "id,a,b,kind\n1,1,2,u\n2,3,4,v\n3,5,6,w\n"
COMMAS = "a;b;kind\n1,5;2;u\n3,5;4;v\n"
ONE_HOT = "a,b,class_u,class_v\n1.5,2,1,0\n3.5,4,0,1\n"


@pytest.fixture
def read_test(file):
    def read(content, like, **options):
        return read_test_rows(like, DataSettings(test=str(file(content, "other")), **options))

    return read


@pytest.fixture
def read_new(file):
    def read(content, like, **options):
        return read_rows_to_predict(like, DataSettings(str(file(content, "new")), **options))

    return read


@pytest.mark.parametrize(
    ("training", "options", "testing"),
    [
        (NAMED, {}, "7,8,v\n"),
        (NAMED, {}, "9,7,8,v\n"),
        (NAMED, {}, "b,a,answer\n8,7,v\n"),
        ("u,1,2\nv,3,4\n", {}, "v,7,8\n"),
        ("1,2,0\n3,4,1\n", {}, "p,q,r\n7,8,1.0\n"),
        (ONE_HOT, {}, "class_v,b,a,class_u\n1,8,7,0\n"),
        (ONE_HOT, {}, "7,8,0,1\n"),
        ("10,20,30\n1,2,0\n3,4,1\n", {"header": "yes"}, "10,20,30\n7,8,1\n"),
        ("10,20,30\n1,2,0\n3,4,1\n", {"header": "yes"}, "7,8,1\n"),
        ("1:2:u\n3:4:v\n", {"separator": ":"}, "7:8:v\n"),
        ("1:2:u\n3:4:v\n", {"separator": ":"}, "7,8,v\n"),
        ("1,2,да\n3,4,нет\n".encode("cp1251"), {"encoding": "cp1251"}, "7,8,нет".encode("cp1251")),
        ("1,2,да\n3,4,нет\n".encode("cp1251"), {"encoding": "cp1251"}, "7,8,нет"),
        ("x1,1,3,5\nx2,2,4,6\ny,-1,1,1\n", {}, "x1,7\nx2,8\ny,1\n"),
    ],
)
def test_second_file_is_read_like_the_first(read, read_test, read_new, training, options, testing):
    like = read(training, **options)
    test = read_test(testing, like, **options)
    assert (test.x.tolist(), test.labels.tolist()) == ([[7, 8]], [1])
    assert (test.features, test.classes) == (like.features, like.classes)
    assert read_new(testing, like).x.tolist() == [[7, 8]]


@pytest.mark.parametrize(
    ("training", "rows", "expected"),
    [
        (COMMAS, "40.000;1.250\n", [[40_000, 1250]]),
        (COMMAS, "40,000;1,250\n", [[40, 1.25]]),
        (COMMAS, "40.000;1.25\n", [[40, 1.25]]),
        (COMMAS.replace(",", "."), "40,000;1,250\n", [[40_000, 1250]]),
        ("a;kind\n1,5;u\n3,5;v\n", "7,5\n8,25\n", [[7.5], [8.25]]),
    ],
)
def test_decimal_mark_is_inherited_only_where_ambiguous(read, read_new, training, rows, expected):
    assert read_new(rows, read(training)).x.tolist() == expected


def test_inherited_decimal_mark_holds_beyond_the_first_block(read, read_new):
    rows = read_new("a;b\n" + "40.000;1.250\n" * 60_000, read(COMMAS))
    assert (rows.x == [40_000, 1250]).all()
    assert "“40.000” on line 2 was read as 40000" in rows.notes[0]


def test_ambiguous_comma_raises_without_an_inherited_decimal_mark(read, read_new):
    with pytest.raises(InputError, match="decimals or thousands"):
        read_new("a;b\n1,250;2\n", read(NAMED))


def test_first_row_of_words_is_data_if_it_holds_known_values(read, read_new):
    like = read("sky,wind,class\nsun,low,u\nrain,high,v\n", features=("1-2",))
    assert len(read_new("sun,low\nrain,high\n", like).x) == 2


def test_headerless_rows_may_lack_only_the_label_column(read, read_new):
    assert read_new("9,7,8\n", read(NAMED)).x.tolist() == [[7, 8]]
    like = read("0,1,2,3\n1,4,5,6\n", label="1", features=("2", "3"))
    assert read_new("1,7,8\n5,7,8\n", like).x.tolist() == [[1, 7], [5, 7]]


@pytest.mark.parametrize(
    ("testing", "mapping", "message"),
    [
        ("1,2,z\n", None, "Line 1.*“z”"),
        ("1,2,3,4,5,u\n", None, "2 are needed"),
        ("p,q,kind\n7,8,v\n", None, "of the features: a, b. The file has p, q, kind."),
        ("a,b\n7,8\n", None, "no label column “kind”"),
        ("p,q,kind\n7,8,v\n", ("a=p",), "are missing: b."),
        ("p,q,kind\n7,8,v\n", ("a=p", "b=p"), "“p” is mapped more than once"),
        ("p,q,kind\n7,8,v\n", ("a=p", "b=z"), "no column “z”"),
        ("p,q,kind\n7,8,v\n", ("p",), "lists 1 columns for the 2 features"),
        ("kind,b,a\nw,6,5\nu,2,1\nv,4,3\n", None, "identical to the training set"),
    ],
)
def test_mismatch_is_named(read, read_test, testing, mapping, message):
    with pytest.raises(InputError, match=f"test file other.*{message}"):
        read_test(testing, read(NAMED), test_columns=mapping)


@pytest.mark.parametrize("mapping", [("a=q", "B=1", "kind=r"), ("q", "p"), ("2-1", "3")])
def test_mapping_assigns_the_columns(read, read_test, mapping):
    test = read_test("p,q,r\n8,7,v\n", read(NAMED), test_columns=mapping)
    assert (test.x.tolist(), test.labels.tolist()) == ([[7, 8]], [1])


def test_assumptions_and_unused_columns_are_noted(read, read_test):
    like = read(NAMED)
    assert read_test("7,8,v\n", like).notes == (
        "The columns were matched by position: a = column 1, b = column 2.",
    )
    assert read_test("id,a,b,extra,answer\n1,7,8,0,v\n", like).notes == (
        "“answer” was assumed to be the label column.",
        "Left out for matching no feature: extra.",
    )


def test_sheet_option_applies_to_a_test_workbook_beside_a_text_file(read, tmp_path):
    book = openpyxl.Workbook()
    for sheet, value in ((book.active, 0), (book.create_sheet("later"), 7)):
        for row in (["a", "b", "kind"], [value, 8, "v"], [value, 9, "u"]):
            sheet.append(row)
    book.save(path := tmp_path / "test.xlsx")
    options = {"test": str(path), "sheet": "later"}
    test = read_test_rows(read(NAMED, **options), DataSettings(**options))
    assert test.x.tolist() == [[7, 8], [7, 9]]


def test_wider_libsvm_file_gets_the_training_width(read, read_test):
    test = read_test("1 2:5 9:1\n", read("1 1:1 3:1\n-1 2:1\n"))
    assert (test.x.tolist(), test.labels.tolist()) == ([[0, 5, 0]], [1])


def test_text_is_encoded_with_the_training_levels(read, read_new):
    like = read("t,class\np,u\nq,v\nr,u\n", features=("t",))
    assert read_new("t,n\nQ,1\n", like).x.tolist() == [[0, 1, 0]]
    with pytest.raises(InputError, match="“s”"):
        read_new("t,n\ns,1\n", like)


@pytest.mark.parametrize("rows", ["b,a\n8,7\n2,1\n", "7 8\n1 2\n", "7,8,?\n1,2,?\n"])
def test_rows_to_predict_need_no_label(read, read_new, rows):
    assert read_new(rows, read(NAMED)).x.tolist() == [[7, 8], [1, 2]]


def test_one_feature_and_chosen_features_can_be_predicted(read, read_new):
    assert read_new("5\n6\n", read("1,a\n2,b")).x.tolist() == [[5], [6]]
    like = read("1,2,3,a\n4,5,6,b", features=("3", "1"))
    for rows in ("7,8,9\n", "7,8,9,a\n"):
        assert read_new(rows, like, features=("3", "1")).x.tolist() == [[9, 7]]


def test_incomplete_row_to_predict_raises(read, read_new):
    with pytest.raises(InputError, match=r"Line 3, column 2 \(b\) has no value"):
        read_new("a,b\n1,2\n3,\n", read(NAMED))
