"""The user's matplotlib configuration and fonts."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties

from perceptron_gui.figures import fonts

MATPLOTLIBRC = """
text.usetex: True
savefig.bbox: tight
savefig.transparent: True
figure.constrained_layout.use: True
figure.dpi: 300
figure.frameon: False
font.weight: bold
lines.marker: x
xtick.top: True
"""
RENDER_SCRIPT = """
import hashlib, pathlib
from PySide6.QtWidgets import QApplication
from perceptron_gui.figures import export, export_size, main_plot, scene, theme
from perceptron_gui.ui.plot.canvas import Canvas
from tests.helpers import train_on

application, shown = QApplication([]), scene.Scene(train_on("lihang").get_final_snapshot())
canvas = Canvas(main_plot.MainPlot, theme.DARK, "plot")
canvas.show_scene(shown)
canvas.draw()
path, size = pathlib.Path("plot.png"), export_size.ExportSize(dpi=50)
export.write_figure(export.render_for_export(main_plot.MainPlot, shown, size).figure, path)
print([hashlib.sha256(data).hexdigest() for data in (canvas.buffer_rgba(), path.read_bytes())])
"""


def test_matplotlibrc_changes_neither_the_canvas_nor_an_export(tmp_path, pytestconfig):
    def render():
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
        command = [sys.executable, "-c", RENDER_SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=environment)

    expected = render()
    (tmp_path / "matplotlibrc").write_text(MATPLOTLIBRC)
    assert render() == expected


@pytest.fixture
def install_fonts(monkeypatch):
    """Replace the installed fonts by (family, weight) pairs."""
    manager = font_manager.fontManager
    template = next(face for face in manager.ttflist if face.style == "normal")

    def set_faces(*faces):
        entries = [replace(template, name=family, weight=weight) for family, weight in faces]
        monkeypatch.setattr(manager, "ttflist", entries)
        fonts.find_chinese_font.cache_clear()

    yield set_faces
    fonts.find_chinese_font.cache_clear()


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ([("Noto Sans SC", 100), ("Microsoft YaHei", 400)], "Microsoft YaHei"),
        ([("Noto Sans SC", 100), ("Noto Sans SC", 400), ("SimHei", 400)], "Noto Sans SC"),
        ([("Noto Sans SC", 100)], None),
    ],
)
def test_a_family_with_only_a_thin_face_is_not_used(install_fonts, faces, expected):
    install_fonts(*faces)
    assert fonts.find_chinese_font() == expected


@pytest.mark.parametrize("weight", [400, 500])
def test_a_missing_weight_logs_no_warning(install_fonts, caplog, weight):
    family = f"Only {weight}"
    install_fonts((family, weight))
    fonts.register_missing_weights(family)
    for requested in ("normal", "bold"):
        font_manager.findfont(FontProperties(family=[family], weight=requested))
    assert not caplog.records
