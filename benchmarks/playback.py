"""Time playback, seeking and dragging in the window, against a clear-and-redraw matplotlib loop."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from benchmarks.timing import format_comparison, format_milliseconds, print_table, time_job
from benchmarks.window import Window, measure_frames, open_idle_window, process_events, wait_until
from perceptron_gui.arrays import Floats
from perceptron_gui.experiment.run import Snapshot
from perceptron_gui.figures.scene import Scene

PLAYBACK_SECONDS = 3.0
LONG_RUN_ARGUMENTS = "--max-epochs 100000"
CASES = [
    ("1,000 points", "noisy", "updates"),
    ("100,000 points", "noisy --samples 100000", "updates"),
    ("1,000,000 points", "noisy --samples 1000000", "updates"),
    ("1,000 points", "noisy", "curves"),
    ("1,000 points", "noisy", "weights"),
    ("1,000 points", "noisy", "neuron"),
    ("1,000 points", "noisy", "convergence"),
    ("1,000 points, dual", "noisy --algorithm dual", "gram"),
    ("1,000 points, kernel", "noisy --algorithm kernel", "updates"),
    ("1,000 points, multilayer", "noisy --algorithm mlp", "network"),
    ("digit 8, score view", "digits --positive 8", "weights"),
    ("ten digits", "digits --follow 8", "report"),
]
SPLIT_CASES = [
    ("1,000 points", "noisy", "weight_space"),
    ("100,000 points", "noisy --samples 100000", "weight_space"),
    ("1,000 points", "noisy --dimensions 3", "space"),
    ("100,000 points", "noisy --dimensions 3 --samples 100000", "space"),
    ("1,000 points", "circles --samples 1000", "lift"),
    ("100,000 points", "circles --samples 100000", "lift"),
    ("1,000 points", "separable --samples 1000 --gap 0.0001", "novikoff"),
    ("1,000 points, multilayer", "noisy --algorithm mlp", "hidden_space"),
    ("1,000 points", "noisy", "curves"),
]
TEN_MILLION_UPDATES = "noisy --max-epochs 1000000 --max-updates 10000000"


def run(course_files: Path | None) -> None:
    headers = ["Data", "Open tab", "Frames a second", "Longest gap"]
    print_table("Playback at 5,000 updates a second", headers, _measure_playback())
    headers = ["Data", "Second view", "Action", "Frames a second", "UI-thread CPU time a frame"]
    print_table("Two views", headers, _measure_split_view())
    print_table("One frame", ["Points", "Ours", "Clear and redraw", "Ratio"], _measure_frames())
    print_table(
        "From the pointer to the paint", ["Action", "Median", "Slowest"], _measure_input_latency()
    )


def _measure_playback() -> Iterator[list[str]]:
    for name, arguments, tab in CASES:
        with open_idle_window(f"{arguments} {LONG_RUN_ARGUMENTS}", tab) as window:
            speed = window.main.transport.speed
            speed.setValue(speed.maximum())
            window.trigger_action("play")
            process_events(PLAYBACK_SECONDS)
            times = window.paints.copy()
        longest = max(later - earlier for earlier, later in pairwise(times))
        rate = (len(times) - 1) / (times[-1] - times[0])
        yield [name, tab, f"{rate:.0f}", format_milliseconds(longest)]


def _measure_split_view() -> Iterator[list[str]]:
    for name, arguments, view in SPLIT_CASES:
        with open_idle_window(f"{arguments} {LONG_RUN_ARGUMENTS}") as window:
            canvas = window.open_second_view(view)
            if view in ("space", "lift"):
                rotate = partial(QTest.keyClick, canvas, Qt.Key.Key_Right)
                timer = QTimer(interval=1)
                timer.timeout.connect(rotate)
                timer.start()
                yield [name, view, "rotate", *_format_frame_rate(canvas)]
                timer.stop()
            speed = window.main.transport.speed
            # A separable run is short, and at full speed would end before the measurement does.
            speed.setValue(speed.maximum() * 2 // 3 if view == "novikoff" else speed.maximum())
            window.trigger_action("play")
            yield [name, view, "play", *_format_frame_rate(canvas)]


def _format_frame_rate(canvas: QWidget) -> list[str]:
    rate, cpu_seconds = measure_frames(canvas, PLAYBACK_SECONDS)
    return [f"{rate:.0f}", format_milliseconds(cpu_seconds)]


def _measure_frames() -> Iterator[list[str]]:
    for count in (1000, 100_000):
        with open_idle_window(f"noisy --samples {count}") as window:
            canvas, run = window.main.plot.canvas, window.session.training.run
            assert run
            scenes = [
                Scene(run.get_snapshot(k), viewport_key=window.session.viewport_key)
                for k in range(200)
            ]
            ours = median(time_job(partial(canvas.show_scene, scene)) for scene in scenes)
            peer = _time_full_redraw(scenes[-1].snapshot, canvas.figure)
        yield [f"{count:,}", *format_comparison(ours, peer)]


def _time_full_redraw(snapshot: Snapshot, template: Figure) -> float:
    """Time clearing and redrawing a figure of the size of `template`, as tutorials do."""
    canvas = FigureCanvasAgg(Figure(tuple(template.get_size_inches()), template.dpi))
    axes, (x, y) = canvas.figure.add_subplot(), snapshot.problem.train[:2]
    grid = np.meshgrid(*np.linspace(x.min(axis=0), x.max(axis=0), 100).T)

    def draw_frame() -> None:
        axes.clear()
        scores = snapshot.model.decision_function(np.column_stack([axis.ravel() for axis in grid]))
        axes.contourf(*grid, (scores >= 0).reshape(100, 100), alpha=0.2)
        axes.scatter(x[:, 0], x[:, 1], c=y, s=8)
        axes.figure.canvas.draw()

    return median(time_job(draw_frame) for _round in range(5))


def _measure_input_latency() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    for name, arguments in (
        ("1,000×2", ""),
        ("1,000×60, dual", "--dimensions 60 --algorithm dual"),
    ):
        with open_idle_window(f"{TEN_MILLION_UPDATES} {arguments}") as window:
            window.trigger_action("run_to_end")
            window.wait_until_idle()
            times, update_count = [], window.session.training.update_count
            for tab, panel in window.main.side.panels.items():
                if window.playhead.snapshot and panel.is_applicable(window.playhead.snapshot):
                    window.trigger_action(f"show_{tab}")
                    process_events(0.5)
                    window.wait_until_idle()
                    jump = window.main.transport.timeline.setValue
                    times += _time_until_paint(
                        window, jump, random.integers(update_count, size=10).tolist()
                    )
        yield [f"Jump among {update_count:,} updates, {name}, each tab", *_format_latencies(times)]

    with open_idle_window("separable --samples 1000") as window:
        window.trigger_action("run_to_end")
        window.wait_until_idle()
        window.main.scene_model.select_row(0)  # in a crowd, only a selected sample can be dragged
        process_events(0.5)
        canvas = window.main.plot.canvas
        start = _to_widget_position(window, canvas.view.sample_layer.train.points[0])
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
        # Each move must be longer than the step to which a sample snaps.
        path = [start + QPoint(15, 15) * (1 + step % 2) for step in range(40)]
        times = _time_until_paint(window, partial(QTest.mouseMove, canvas), path)
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=path[-1])
    yield ["Drag a point among 1,000, and train to the end", *_format_latencies(times)]


def _to_widget_position(window: Window, point: Floats) -> QPoint:
    canvas = window.main.plot.canvas
    x, y = canvas.view.axes.transData.transform(point) / canvas.device_pixel_ratio
    return QPoint(round(x), round(canvas.height() - y))


def _time_until_paint(
    window: Window, action: Callable[..., object], values: Iterable[object]
) -> list[float]:
    times = []
    for value in values:
        window.paints.clear()
        start_time = time.perf_counter()
        action(value)
        wait_until(lambda: window.paints)
        times.append(window.paints[0] - start_time)
        process_events(0.1)
    return times


def _format_latencies(times: list[float]) -> list[str]:
    return [format_milliseconds(median(times)), format_milliseconds(max(times))]
