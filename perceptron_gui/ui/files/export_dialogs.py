"""The export dialog: a preview beside the options of an image, a strip or an animation."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from math import prod, sqrt
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QSpinBox, QWidget

from perceptron_gui.errors import InputError, Progress
from perceptron_gui.figures.animation import (
    AnimationOptions,
    encode_gif,
    plan_timeline,
    render_frames,
    save_animation,
)
from perceptron_gui.figures.export import render_pixels, write_figure
from perceptron_gui.figures.export_heading import FULL_HEADING, HeadingOptions
from perceptron_gui.figures.export_size import MIN_DPI, ExportSize
from perceptron_gui.figures.frames import MAX_STRIP_UPDATES, parse_updates, space_evenly
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.update_grid import DEFAULT_MAX_COLUMNS, compute_grid_shape, draw_strip
from perceptron_gui.i18n import N_, _
from perceptron_gui.io.atomic import open_atomic
from perceptron_gui.options import get_options
from perceptron_gui.ui.files.export_preview import ExportPreview, Rendering, convert_to_image
from perceptron_gui.ui.state.tasks import Job
from perceptron_gui.ui.widgets.editors import ChoiceBox, Editor, NumberBox, make_editor
from perceptron_gui.ui.widgets.factories import (
    Button,
    make_button_box,
    make_check_box,
    make_label,
    make_note,
)
from perceptron_gui.ui.widgets.layouts import (
    make_column,
    make_form,
    make_row,
    resize_within_screen,
    wrap_layout,
)

type Renderer = Callable[[ExportSize, HeadingOptions, Progress], Figure]

DEFAULT_STRIP_LENGTH = 8
MAX_PREVIEW_PIXELS = 8_000_000
PRESET_LABELS = {
    "standard": N_("Standard"),
    "slide": N_("Slide, 16:9"),
    "slide_4_3": N_("Slide, 4:3"),
    "report": N_("Report, full width"),
    "column": N_("Report, one column"),
    "custom": N_("Custom size"),
}
# Type of 11 points becomes 15 when the image fills a slide, and about 8 in a 3.5-inch column.
IMAGE_PRESETS = {
    "standard": ExportSize(),
    "slide": ExportSize(9.6, 5.4, 200),
    "slide_4_3": ExportSize(7.2, 5.4, 200),
    "report": ExportSize(6.5, 5.5, 300),
    "column": ExportSize(5, 5.5, 240),
}
STRIP_PRESETS = {
    "standard": ExportSize(4, 4),
    "slide": ExportSize(4, 4, 120),
    "report": ExportSize(4, 4, 240),
}
ANIMATION_PRESETS = {
    "standard": ExportSize(dpi=100),
    "slide": ExportSize(9.6, 5.4, 125),
    "slide_4_3": ExportSize(7.2, 5.4, 125),
}
FILE_TYPES = {".png": N_("PNG image"), ".svg": N_("SVG image"), ".pdf": N_("PDF document")}
UNITS = {
    "width": N_("inches"),
    "height": N_("inches"),
    "dpi": N_("dpi"),
    "update_seconds": N_("seconds"),
}


@dataclass(frozen=True)
class ExportChoices:
    size: ExportSize
    heading: HeadingOptions = FULL_HEADING
    suffix: str = ".png"
    max_columns: int = DEFAULT_MAX_COLUMNS
    animation: AnimationOptions = field(default_factory=AnimationOptions)


class ExportSizeDialog(QDialog):
    """The preview, and the options that every figure has. `restore_choices` initializes it."""

    presets = IMAGE_PRESETS

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.choices = ExportChoices(self.presets["standard"])
        self.editors: dict[str, Editor] = {}
        self._is_rejected = self._has_error = False
        self.preview = ExportPreview(parent)
        self.preview.rendered.connect(self._on_rendered)
        self.preview.failed.connect(self._show_error)
        self.finished.connect(self.preview.stop)
        self.note = make_note("export_note", "hint")
        self.form = make_form()
        self.buttons = make_button_box(self, Button.Save | Button.Cancel)
        options = wrap_layout(make_column(self.form, 6, self.note, None, self.buttons))
        options.setFixedWidth(21 * self.fontMetrics().height())
        self.setLayout(make_row((self.preview, 1), options, spacing=18, margins=(14, 14, 14, 12)))
        scale = max(parent.height() / 720, 1)
        resize_within_screen(self, round(1040 * scale), round(600 * scale))

    @property
    def file_types(self) -> dict[str, str]:
        """The description of each suffix, starting with the selected one."""
        raise NotImplementedError

    def create_write_job(self, path: Path) -> Job:
        raise NotImplementedError

    def restore_choices(self, choices: ExportChoices) -> None:
        """Start from `choices`, those of an earlier export or the defaults."""
        self.set_choices(choices)

    def set_choices(self, choices: ExportChoices) -> None:
        self.choices, self._is_rejected = choices, False
        self._show_choices()
        try:
            job = self._create_preview_job()
        except InputError as error:
            self._show_error(error)
        else:
            self._has_error = False
            self._set_note(self._format_note())
            self.preview.start(job)

    def accept(self) -> None:
        for editor in self.editors.values():
            if isinstance(editor, NumberBox) and editor.hasFocus():
                editor.interpretText()  # on macOS a click on Save does not move the focus
        # Enter after a rejected value must not save at a size that the user did not ask for.
        if not (self._is_rejected or self._has_error):
            super().accept()
        self._is_rejected = False

    def _create_preview_job(self) -> Job:
        """Return a job that gives a `Rendering`. Raise `InputError` if the options conflict."""
        raise NotImplementedError

    def _format_note(self) -> str:
        width, height = self.choices.size.pixels
        return _("{width:,} × {height:,} pixels, on white.").format(width=width, height=height)

    def _add_common_rows(self) -> None:
        labels = {name: _(PRESET_LABELS[name]) for name in (*self.presets, "custom")}
        self.preset = ChoiceBox(labels, "export_size", _("Size"))
        self.preset.edited.connect(self._select_preset)
        self.form.addRow(_("Size"), self.preset)
        self._add_editors("size")
        tip = _("Name the data, the algorithm and the update above the plot")
        self.title_box = make_check_box(_("Title"), "export_title", tip)
        self.legend_box = make_check_box(_("Legend"), "export_legend", _("Explain the markers"))
        for box in (self.title_box, self.legend_box):
            box.toggled.connect(self._on_heading_toggled)
        self.form.addRow(_("Include"), make_row(self.title_box, 12, self.legend_box, None))

    def _add_editors(self, group: str) -> None:
        """Add a row for each option of the field `group` of `choices`."""
        for name, option in get_options(getattr(self.choices, group).__class__).items():
            self.editors[name] = editor = make_editor(option)
            editor.setObjectName(f"export_{name}")
            editor.setToolTip(_(option.help))
            editor.edited.connect(partial(self._on_edited, group, name))
            if isinstance(editor, NumberBox):
                unit = make_label(_(UNITS[name]) if name in UNITS else "", "hint")
                unit.setFixedWidth(unit.fontMetrics().horizontalAdvance("seconds "))
                self.form.addRow(_(option.label), make_row(editor, unit))
            else:
                self.form.addRow("", editor)

    def _show_choices(self) -> None:
        size, heading = self.choices.size, self.choices.heading
        values = vars(size) | vars(self.choices.animation)
        for name, editor in self.editors.items():
            editor.show_value(values[name])
        names = (name for name, preset in self.presets.items() if preset == size)
        self.preset.show_value(next(names, "custom"))
        for box, is_checked in zip((self.title_box, self.legend_box), heading, strict=True):
            with QSignalBlocker(box):
                box.setChecked(is_checked)

    def _update_choices(self, **changes: Any) -> None:
        if (choices := replace(self.choices, **changes)) != self.choices:
            self.set_choices(choices)

    def _select_preset(self, name: str) -> None:
        if name in self.presets:
            self._update_choices(size=self.presets[name])

    def _on_heading_toggled(self) -> None:
        heading = HeadingOptions(self.title_box.isChecked(), self.legend_box.isChecked())
        self._update_choices(heading=heading)

    def _on_edited(self, group: str, name: str, value: Any) -> None:
        try:
            if isinstance(value, InputError):
                raise value
            self._update_choices(**{group: replace(getattr(self.choices, group), **{name: value})})
        except InputError as error:
            self._show_choices()
            self._set_note(str(error), is_error=True)
            self._is_rejected = True

    def _on_rendered(self, rendering: Rendering) -> None:
        self.legend_box.setEnabled(rendering.has_legend or not self.choices.heading.has_legend)

    def _show_error(self, error: InputError) -> None:
        self._has_error = True
        self.preview.stop()
        self._set_note(str(error), is_error=True)

    def _set_note(self, text: str, is_error: bool = False) -> None:
        self.note.setText(text)
        self.note.setProperty("role", "caption" if is_error else "hint")
        self.note.style().polish(self.note)
        self.buttons.button(Button.Save).setEnabled(not self._has_error)


class ImageDialog(ExportSizeDialog):
    """Exports a figure as PNG, SVG or PDF, or to the clipboard."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(_("Export image"), parent)
        self.is_copying = False
        """Whether the image is for the clipboard, and not for a file."""
        self._add_content_rows()
        labels = {suffix: _(label) for suffix, label in FILE_TYPES.items()}
        self.format = ChoiceBox(labels, "export_format", _("Format"))
        self.format.edited.connect(self._select_format)
        self.form.addRow(_("Format"), self.format)
        self._add_common_rows()
        copy = self.buttons.addButton(_("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        copy.setObjectName("copy_picture")
        copy.setToolTip(_("Copy the image to the clipboard"))
        copy.setAutoDefault(False)
        copy.clicked.connect(self._accept_for_clipboard)

    @property
    def file_types(self) -> dict[str, str]:
        return {suffix: _(FILE_TYPES[suffix]) for suffix in (self.choices.suffix, *FILE_TYPES)}

    def create_write_job(self, path: Path) -> Job:
        draw = partial(self._get_renderer(), self.choices.size, self.choices.heading)
        return lambda progress: write_figure(draw(progress), path, progress)

    def create_image_job(self) -> Job:
        job = partial(_render_image, self._get_renderer(), self.choices.size, self.choices.heading)
        return lambda progress: job(progress).image

    def _add_content_rows(self) -> None:
        """Add the options that select what is drawn."""

    def _get_renderer(self) -> Renderer:
        """Return a function that reads no widget, since it runs off the UI thread."""
        raise NotImplementedError

    def _count_plots(self) -> int:
        return 1

    def _create_preview_job(self) -> Job:
        size = _limit_resolution(self.choices.size, self._count_plots())
        return partial(_render_image, self._get_renderer(), size, self.choices.heading)

    def _format_note(self) -> str:
        if self.choices.suffix == ".png":
            return super()._format_note()
        return _("Vector graphics, sharp at any scale. The resolution applies to embedded images.")

    def _show_choices(self) -> None:
        super()._show_choices()
        self.format.show_value(self.choices.suffix)

    def _select_format(self, suffix: str) -> None:
        self.choices = replace(self.choices, suffix=suffix)  # the preview is the same
        self._is_rejected = False
        if not self._has_error:
            self._set_note(self._format_note())

    def _accept_for_clipboard(self) -> None:
        self.is_copying = True
        self.accept()
        self.is_copying = False


class FigureDialog(ImageDialog):
    def __init__(self, draw: Renderer, parent: QWidget) -> None:
        super().__init__(parent)
        self._draw = draw

    def _get_renderer(self) -> Renderer:
        return self._draw


class StripDialog(ImageDialog):
    presets = STRIP_PRESETS

    def __init__(
        self, scene: Scene, source_view: MainPlot, last_update: int, parent: QWidget
    ) -> None:
        self._scene, self._source_view, self._last_update = scene, source_view, last_update
        super().__init__(parent)
        self.setWindowTitle(_("Export a strip of updates"))
        self.field.setFocus()

    @property
    def updates(self) -> list[int]:
        return parse_updates(self.field.text(), self._last_update)

    def _add_content_rows(self) -> None:
        updates = space_evenly(self._last_update, DEFAULT_STRIP_LENGTH)
        self.field = QLineEdit(", ".join(map(str, updates)))
        self.field.textChanged.connect(self._on_updates_edited)
        self.columns = QSpinBox(minimum=1, maximum=MAX_STRIP_UPDATES)
        self.columns.setKeyboardTracking(False)
        self.columns.valueChanged.connect(self._on_columns_edited)
        for label, widget in ((_("Updates"), self.field), (_("Max columns"), self.columns)):
            widget.setAccessibleName(label)
            self.form.addRow(label, widget)

    def _get_renderer(self) -> Renderer:
        scene, view, updates = self._scene, self._source_view, self.updates
        max_columns = self.choices.max_columns
        return lambda size, heading, progress: draw_strip(
            scene, updates, size, view, progress, heading, max_columns
        )

    def _count_plots(self) -> int:
        choices = self.choices
        return prod(compute_grid_shape(len(self.updates), choices.size, choices.max_columns))

    def _format_note(self) -> str:
        return _(
            "Up to {limit} updates from 0 to {last}, such as 0, 2, 5-7. "
            "The size is that of each plot."
        ).format(limit=MAX_STRIP_UPDATES, last=self._last_update)

    def _show_choices(self) -> None:
        super()._show_choices()
        self.columns.setValue(self.choices.max_columns)

    def _select_preset(self, name: str) -> None:
        if name in self.presets:
            max_columns = 2 if name == "report" else DEFAULT_MAX_COLUMNS
            self._update_choices(size=self.presets[name], max_columns=max_columns)

    def _on_updates_edited(self) -> None:
        self.set_choices(self.choices)

    def _on_columns_edited(self, count: int) -> None:
        self._update_choices(max_columns=count)


class AnimationDialog(ExportSizeDialog):
    presets = ANIMATION_PRESETS

    def __init__(self, scene: Scene, source_view: MainPlot, parent: QWidget) -> None:
        super().__init__(_("Export an animation"), parent)
        self._scene, self._source_view, self._run = scene, source_view, scene.snapshot.run
        self._gif = b""
        """The preview's bytes, if they are those of the file."""
        self._add_editors("animation")
        for name, text in (
            ("last_update", _("end of the run")),
            ("update_seconds", _("automatic")),
        ):
            if line_edit := self.editors[name].findChild(QLineEdit):
                line_edit.setPlaceholderText(text)
        self.editors["shows_phases"].setEnabled(not self._run.settings.spec.has_layers)
        self._add_common_rows()

    @property
    def file_types(self) -> dict[str, str]:
        return {".gif": _("Animated GIF")}

    def restore_choices(self, choices: ExportChoices) -> None:
        """The range is not restored, since it may belong to another run."""
        animation = replace(choices.animation, first_update=0, last_update=None)
        self.set_choices(replace(choices, animation=animation))

    def create_write_job(self, path: Path) -> Job:
        scene, view, run, gif = self._scene, self._source_view, self._run, self._gif
        choices = self.choices

        def write(progress: Progress) -> None:
            if gif:
                with open_atomic(path) as file:
                    file.write(gif)
            else:
                timeline = plan_timeline(run, choices.animation, progress)
                save_animation(scene, timeline, choices.size, path, view, choices.heading, progress)

        return write

    def _create_preview_job(self) -> Job:
        scene, view, run, choices = self._scene, self._source_view, self._run, self.choices
        size, self._gif = _limit_resolution(choices.size), b""
        sender = self.preview.draft_sender

        def render(progress: Progress) -> Rendering:
            timeline = plan_timeline(run, choices.animation, progress)
            images = render_frames(scene, timeline, size, view, choices.heading, progress)
            image = convert_to_image(pixels := next(images), size.dpi)
            sender.image_ready.emit(image)
            gif = b"".join(encode_gif(chain([pixels], images), timeline))
            return Rendering(image, gif=gif, timeline=timeline)

        return render

    def _on_rendered(self, rendering: Rendering) -> None:
        timeline = rendering.timeline
        assert timeline
        self._run = timeline.run  # it may have been trained to its end
        seconds = sum(frame.duration_ms for frame in timeline.frames) / 1000
        summary = _("{frames:,} frames, {seconds:,.1f} seconds.")
        lines = [self._format_note(), summary.format(frames=len(timeline.frames), seconds=seconds)]
        if _limit_resolution(self.choices.size) == self.choices.size:
            self._gif = rendering.gif
            lines.append(_("File size: {size:,.2f} MB.").format(size=len(self._gif) / 1e6))
        expects_phases = self.choices.animation.shows_phases and len(timeline.frames) > 1
        if expects_phases and not (timeline.has_phases or self._run.settings.spec.has_layers):
            lines.append(
                _("Too many updates for the phases. Shorten the range or raise the frame limit.")
            )
        if not self._is_rejected:
            self._set_note("\n".join(lines))


def _render_image(
    draw: Renderer, size: ExportSize, heading: HeadingOptions, progress: Progress
) -> Rendering:
    figure = draw(size, heading, progress)
    progress(0)
    return Rendering(convert_to_image(render_pixels(figure), size.dpi), bool(figure.legends))


def _limit_resolution(size: ExportSize, plot_count: int = 1) -> ExportSize:
    """Lower the resolution until `plot_count` plots of `size` have about `MAX_PREVIEW_PIXELS`."""
    max_dpi = sqrt(MAX_PREVIEW_PIXELS / (plot_count * size.width * size.height))
    return replace(size, dpi=min(size.dpi, max(int(max_dpi), MIN_DPI)))
