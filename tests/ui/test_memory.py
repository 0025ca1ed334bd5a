"""Memory leaks. For an hour's worth of use, set ROUNDS=100: a round is about 40 actions."""

import gc
import os
import weakref

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject

from perceptron_gui.algorithms.registry import ALGORITHMS
from perceptron_gui.i18n import get_language
from perceptron_gui.ui.app.garbage import Collector
from perceptron_gui.ui.app.main_window import list_main_windows
from tests.ui.driver import Driver

ROUNDS = int(os.environ.get("ROUNDS", 3))


@pytest.fixture
def stopped_collector(qapp):
    """The collector counts objects, not bytes, so large data must not have to wait for it."""
    collector = qapp.findChild(Collector)
    collector.stop()
    yield
    collector.start()


def open_every_tab(app):
    for name, panel in app.window.side.panels.items():
        if panel.is_applicable(app.snapshot):
            app.open_tab(name)
    app.open_tab("updates")


def process_deferred_deletes():
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize(
    ("data", "algorithm"), [*(("iris", name) for name in ALGORITHMS), ("noisy", "pocket")]
)
def test_run_and_its_data_are_freed_when_other_data_opens(
    launch, stopped_collector, data, algorithm
):
    app = launch(data, "--algorithm", algorithm, "--max-epochs", 2)
    app.find_action("practice").trigger()
    app.find_action("practice").trigger()
    app.click_button("run_to_end")
    open_every_tab(app)
    old = weakref.ref(app.snapshot.run), weakref.ref(app.snapshot.problem.dataset)
    app.select_item("data", "lihang")
    process_deferred_deletes()
    assert [reference() for reference in old] == [None, None]


def test_language_switch_frees_the_old_window(launch):
    app = launch("lihang")
    gc.freeze()  # as when a library is loaded
    old, qtbot = weakref.ref(app.snapshot.run), app.qtbot
    app.find_action("language_zh_CN").trigger()
    del app
    qtbot.waitUntil(
        lambda: any(window.isVisible() and get_language() != "en" for window in list_main_windows())
    )
    new = Driver(next(window for window in list_main_windows() if window.isVisible()), qtbot)
    new.wait_until_idle()
    new.select_item("data", "xor")
    process_deferred_deletes()
    new.wait_until(lambda: old() is None)


def run_round(app, answers, directory):
    for data, algorithm in (("iris", "mlp"), ("separable", "dual")):
        app.select_item("algorithm", algorithm)
        app.select_item("data", data)
        app.click_button("run_to_end")
        open_every_tab(app)
    app.find_action("add").trigger()
    app.click_plot(0.1, 0.2)
    for name in ("edit", "undo", "redo", "zoom_in", "show_trail", "show_trail", "step", "fit"):
        app.trigger_actions(name)
    answers.file = directory / "run.perceptron"
    for name in ("save_as", "open"):
        app.trigger_actions(name)


def count_objects(app):
    process_deferred_deletes()
    gc.collect()
    return len(app.window.findChildren(QObject)), len(gc.get_objects())


def test_object_counts_are_stable_over_repeated_use(launch, answers, tmp_path):
    app, counts = launch("lihang", "--max-epochs", 3), []
    for _round in range(ROUNDS):
        run_round(app, answers, tmp_path)
        counts.append(count_objects(app))
    (widgets, objects), (final_widgets, final_objects) = counts[1], counts[-1]
    print(counts)
    assert final_widgets == widgets
    assert final_objects < objects + 1000  # one leaked set of axes would exceed this
