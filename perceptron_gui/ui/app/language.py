"""The window's language: the system's, or the one chosen in the menu."""

import os
from collections.abc import Callable
from functools import cache, partial

from matplotlib import get_cachedir
from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication

from perceptron_gui import i18n
from perceptron_gui.errors import InputError
from perceptron_gui.figures.fonts import find_chinese_font
from perceptron_gui.i18n import CHINESE, N_, _, get_language
from perceptron_gui.ui.actions.declarations import LANGUAGES
from perceptron_gui.ui.actions.registry import Actions
from perceptron_gui.ui.state.preferences import get_preferences
from perceptron_gui.ui.state.session import Session

SYSTEM = "system"
NO_FONT = N_(
    "Plots need a Chinese font. Install Noto Sans CJK SC or WenQuanYi Micro Hei (on Debian and "
    "Ubuntu, fonts-noto-cjk or fonts-wqy-microhei), delete matplotlib’s font cache in {folder}, "
    "and start again."
)


def get_language_choice() -> str:
    choice = str(get_preferences().value("language", SYSTEM))
    return choice if choice in LANGUAGES else SYSTEM


def resolve_language(choice: str) -> str:
    if choice != SYSTEM:
        return choice
    if os.environ.get("LANGUAGE"):  # Qt reads it only on Linux
        return i18n.get_environment_language()
    return i18n.select_language(QLocale.system().uiLanguages())


@cache
def _load_qt_translator() -> QTranslator:
    translator = QTranslator()
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def translate_application() -> None:
    """Translate the application's name, and Qt's own buttons and dialogs."""
    QApplication.setApplicationName(_("Perceptron Lab"))
    QApplication.removeTranslator(_load_qt_translator())
    if get_language() == CHINESE:
        QApplication.installTranslator(_load_qt_translator())


def report_missing_font(session: Session) -> None:
    """The message is in English too, since the Chinese may be rendered as boxes."""
    if get_language() == CHINESE and find_chinese_font() is None:
        error = InputError(f"{_(NO_FONT)}\n{NO_FONT}".format(folder=get_cachedir()))
        report = partial(session.error_occurred.emit, error)
        if session.training.run:
            report()
        else:  # requesting the first run would clear the banner
            session.replaced.connect(report, Qt.ConnectionType.SingleShotConnection)


def connect_language_menu(actions: Actions, callback: Callable[[str], object]) -> None:
    """Call `callback` with the key in `LANGUAGES` that the user chooses."""
    menu = actions.menus["language"]
    group = QActionGroup(menu)
    for choice in LANGUAGES:
        group.addAction(actions.connect(f"language_{choice}", partial(callback, choice)))

    def check_current() -> None:
        actions[f"language_{get_language_choice()}"].setChecked(True)

    menu.aboutToShow.connect(check_current)
    check_current()
