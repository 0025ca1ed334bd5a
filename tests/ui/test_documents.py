import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMessageBox

from perceptron_gui.ui.preview.dialog import PreviewDialog
from tests.ui.driver import LEFT

Button = QMessageBox.StandardButton


@pytest.fixture
def csv(tmp_path):
    (tmp_path / "marks.csv").write_text(
        "hours;sleep;passed\n1,5;4;no\n6;7,5;yes\n7;?;yes\n5;8;yes\n"
    )
    return tmp_path / "marks.csv"


def accept_preview(app):
    app.wait_until_idle()
    dialog = list(filter(PreviewDialog.isVisible, app.window.findChildren(PreviewDialog)))[-1]
    app.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    app.wait_until_idle()
    return app.snapshot.problem.dataset


def launch_and_edit(launch):
    app = launch("lihang")
    app.click_button("edit")
    app.click_plot(2, 3.5)
    return app


def test_open_then_enter_trains_on_the_file(launch, answers, csv):
    app, answers.file = launch("separable"), csv
    app.click_button("open")
    dataset = accept_preview(app)
    assert dataset.x.tolist() == [[1.5, 4], [6, 7.5], [5, 8]]
    assert "1 row was left out" in app.window.data_controls.description.text()
    csv.unlink()
    app.type_text("learning_rate", "0.5")
    assert (app.snapshot.settings.rate, app.snapshot.problem.dataset) == (0.5, dataset)


def test_drop_paste_and_recent_files_open_the_preview(launch, csv):
    app, content = launch("separable"), QMimeData()
    content.setUrls([QUrl.fromLocalFile(csv)])
    modifiers = Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, modifiers))
    assert accept_preview(app).name == "marks.csv"
    QGuiApplication.clipboard().setText("a\tb\tclass\n1\t2\tx\n3\t4\ty\n")
    app.find_action("paste").trigger()
    assert accept_preview(app).x.tolist() == [[1, 2], [3, 4]]
    QGuiApplication.clipboard().clear()
    recent = app.window.documents.recent.menu
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert accept_preview(app).features == ("hours", "sleep")


def test_every_course_file_opens_in_the_window(launch, answers, shared):
    app = launch("separable")
    for name, expected in json.loads((shared / "data/expected.json").read_text("utf-8")).items():
        if name != "penguins.csv":  # its label is ambiguous; test_preview.py covers it
            answers.file = shared / "data" / name
            app.click_button("open")
            dataset = accept_preview(app)
            assert (dataset.name, dataset.count_classes()) == (name, expected["classes"])
            assert dataset.x[0].tolist() == expected["first_row"]


def test_status_shows_training_and_test_accuracy(launch, answers, csv, tmp_path):
    app, answers.file = launch(csv), tmp_path / "test.csv"
    answers.file.write_text("passed,sleep,hours\nyes,9,9\nyes,1,0\n")
    app.find_action("test_file").trigger()
    app.click_button("run_to_end")
    assert "100% training, 50% test" in app.find_widget("standing").text()


def test_save_and_reopen_at_the_same_update(launch, answers, tmp_path):
    app, answers.file = launch_and_edit(launch), tmp_path / "mine"
    app.select_item("algorithm", "dual")
    app.click_button("step")
    app.click_button("step")
    app.trigger_actions("save")
    assert not app.window.isWindowModified()
    reopened = launch(tmp_path / "mine.perceptron")
    assert (reopened.snapshot.update, reopened.weights) == (2, app.weights)
    assert reopened.find_widget("algorithm").currentData() == "dual"
    assert (reopened.snapshot.problem.train.x == app.snapshot.problem.train.x).all()
    assert reopened.window.close()
    assert answers.question_count == 0


def test_discarding_edited_data_requires_confirmation(launch, answers, tmp_path):
    app = launch_and_edit(launch)
    answers.button = Button.Cancel
    app.select_item("data", "xor")
    assert not app.window.close()
    assert (answers.question_count, len(app.snapshot.mistake_mask)) == (2, 4)
    assert app.find_widget("data").currentText() == "Li Hang’s example, edited"
    answers.button, answers.file = Button.Save, tmp_path / "no" / "folder"
    app.window.close()
    app.wait_until_idle()
    assert (app.window.isVisible(), "Cannot write" in app.message) == (True, True)
    answers.file = tmp_path / "kept.perceptron"
    app.window.close()
    app.wait_until(lambda: not app.window.isVisible())
    assert answers.file.exists()


def test_corrupt_experiment_keeps_the_current_run(launch, answers, tmp_path):
    app, answers.file = launch("lihang"), tmp_path / "bad.perceptron"
    answers.file.write_text("not a zip")
    app.click_button("step")
    app.click_button("open")
    assert ("is damaged" in app.message, app.snapshot.update) == (True, 1)


def test_data_exports_as_csv(launch, answers, tmp_path):
    app, answers.file = launch("lihang"), tmp_path / "out.csv"
    app.trigger_actions("export_csv")
    assert answers.file.read_text("utf-8-sig").replace('"', "").split() == [
        "x₁,x₂,y",
        "3,3,1",
        "4,3,1",
        "1,1,-1",
    ]


def test_missing_startup_file_opens_the_default_data_with_an_error(launch):
    app = launch("nowhere.csv")
    assert ("neither a file" in app.message, app.snapshot.problem.dataset.name) == (
        True,
        "separable",
    )


def test_ambiguous_startup_file_opens_the_preview(launch, tmp_path):
    (tmp_path / "a.csv").write_text("kind,place,size\nx,p,1.5\ny,q,2.5\nx,q,3.1\n")
    assert launch(tmp_path / "a.csv").window.findChild(PreviewDialog).isVisible()


def test_discarding_changed_settings_requires_confirmation(launch, answers, tmp_path):
    app, answers.file = launch("lihang"), tmp_path / "mine.perceptron"
    app.type_text("learning_rate", "2")
    assert not app.window.isWindowModified()
    app.trigger_actions("save")
    app.type_text("learning_rate", "3")
    answers.button = Button.Cancel
    assert (app.window.isWindowModified(), app.window.close()) == (True, False)
    app.trigger_actions("undo")
    assert (app.window.close(), answers.question_count) == (True, 1)


def test_new_drawing_is_unmodified_until_edited(launch, answers):
    app = launch("separable")
    app.trigger_actions("new_drawing")
    assert not app.window.isWindowModified()
    app.click_plot(2, 3)
    assert app.window.isWindowModified()
