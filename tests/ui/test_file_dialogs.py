import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from perceptron_gui.ui.files.file_dialogs import ask_to_save

FILE_TYPES = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}


@pytest.fixture
def ask_with(answers, monkeypatch, tmp_path):
    def ask(typed_name, selected_suffix):
        def get_save_file_name(_parent, _title, _suggested_name, filters):
            selected_filter = next(text for text in filters.split(";;") if selected_suffix in text)
            return str(tmp_path / typed_name), selected_filter

        monkeypatch.setattr(QFileDialog, "getSaveFileName", get_save_file_name)
        return ask_to_save(None, "Export", "plot", FILE_TYPES)

    return ask


@pytest.mark.parametrize(
    ("typed_name", "selected_suffix", "expected_name"),
    [
        ("plot.png", ".svg", "plot.svg"),
        ("plot.PDF", ".svg", "plot.svg"),
        ("plot.SVG", ".svg", "plot.SVG"),
        ("plot.svg", ".png", "plot.svg"),
        ("plot", ".pdf", "plot.pdf"),
        ("rate-0.1", ".svg", "rate-0.1.svg"),
    ],
)
def test_selected_filter_decides_the_suffix(ask_with, typed_name, selected_suffix, expected_name):
    assert ask_with(typed_name, selected_suffix).name == expected_name


def test_replaced_suffix_asks_before_overwriting(ask_with, answers, tmp_path):
    (tmp_path / "plot.svg").touch()
    answers.button = QMessageBox.StandardButton.No
    assert ask_with("plot.png", ".svg") is None
    answers.button = QMessageBox.StandardButton.Yes
    assert ask_with("plot.png", ".svg") == tmp_path / "plot.svg"
