import ast
from pathlib import Path
from string import Formatter

import pytest

import perceptron_gui
from perceptron_gui import i18n
from perceptron_gui.cli.main import main
from scripts.update_translations import extract_messages, read_catalog

MARKERS = {"_", "N_", "ngettext"}
DISPLAY_FUNCTIONS = {
    *("InputError", "QCheckBox", "QLabel", "QMenu", "QPushButton", "plain_label", "Section"),
    *("setText", "setToolTip", "setWindowTitle", "setPlaceholderText", "setIconText", "set_text"),
}


def find_calls():
    for path in Path(perceptron_gui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args:
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
                yield f"{path.name}:{node.lineno}", name, node.args[0]


def has_words(node):
    return isinstance(node, ast.Constant) and sum(map(str.isalpha, str(node.value))) > 2


def test_displayed_literals_are_marked_for_translation():
    assert [
        location
        for location, name, text in find_calls()
        if name in DISPLAY_FUNCTIONS and has_words(text)
    ] == []


def test_marked_strings_are_not_composed():
    composed = ast.JoinedStr | ast.BinOp
    assert [
        location
        for location, name, text in find_calls()
        if name in MARKERS and isinstance(text, composed)
    ] == []


def list_plural_forms(text):
    return [text] if isinstance(text, str) else list(text)


def parse_fields(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


@pytest.fixture(scope="module")
def source_messages():
    return {message.id for message in extract_messages() if message.id}


@pytest.fixture(scope="module")
def chinese():
    return {
        message.id: list_plural_forms(message.string)[0] for message in read_catalog() if message.id
    }


def test_every_marked_string_is_translated(source_messages, chinese):
    missing = [repr(text) for text in source_messages if not chinese.get(text)]
    assert not missing, "\n".join(["Run scripts/update_translations.py and translate:", *missing])


def test_catalog_has_no_obsolete_entries(source_messages, chinese):
    assert [*(chinese.keys() - source_messages), *read_catalog().obsolete] == []


def test_translations_keep_their_fields(chinese):
    assert [
        english
        for english, text in chinese.items()
        if text and parse_fields(text) != parse_fields(list_plural_forms(english)[-1])
    ] == []


def test_nothing_is_translated_on_import():
    """A string translated at import time would not change with the language."""

    def find_import_time_calls(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("_", "ngettext"):
            yield node.lineno
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            for child in ast.iter_child_nodes(node):
                yield from find_import_time_calls(child)

    assert [
        f"{path.name}:{line}"
        for path in Path(perceptron_gui.__file__).parent.rglob("*.py")
        for line in find_import_time_calls(ast.parse(path.read_text("utf-8")))
    ] == []


def test_plurals_and_unknown_strings():
    def translate_epochs():
        return [i18n.ngettext("{count:,} epoch", "{count:,} epochs", count) for count in (1, 2)]

    assert translate_epochs() == ["{count:,} epoch", "{count:,} epochs"]
    i18n.set_language("zh_CN")
    assert translate_epochs() == ["{count:,} 轮"] * 2
    assert [i18n._(text) for text in ("Dual", "my column", "")] == ["对偶形式", "my column", ""]


def test_checkout_loads_the_edited_catalog(tmp_path, monkeypatch):
    (tmp_path / "locale").mkdir()
    source = (i18n.RESOURCES / "locale/zh_CN.po").read_text("utf-8")
    (tmp_path / "locale/zh_CN.po").write_text(source.replace("对偶形式", "对偶"), "utf-8")
    monkeypatch.setattr(i18n, "RESOURCES", tmp_path)
    assert i18n._load_translations.__wrapped__("zh_CN").gettext("Dual") == "对偶"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, "zh_CN"),
        ({"LANG": "zh_CN.UTF-8", "LANGUAGE": "en_GB:zh_CN"}, "en"),
    ],
)
def test_locale_variables_select_the_language(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert i18n.get_environment_language() == expected


def test_json_is_the_same_in_both_languages(capsys):
    def run_train(code, *flags):
        i18n.set_language(code)
        main(["train", "iris", "--positive", "setosa", "--report", *flags])
        return capsys.readouterr().out

    assert run_train("zh_CN", "--json") == run_train("en", "--json")
    assert "收敛" in run_train("zh_CN")
