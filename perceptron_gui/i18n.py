"""Translation. Every string that a user can see passes through one of these functions."""

import ctypes
import locale
import os
import sys
from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

from perceptron_gui.resources import IS_WHEEL, RESOURCES

ENGLISH, CHINESE = "en", "zh_CN"


def select_language(locales: Iterable[str]) -> str:
    """Return the first supported language in `locales`, such as zh_CN.UTF-8 or en-GB."""
    for name in locales:
        if name.startswith("zh"):
            return CHINESE
        if name.startswith(("en", "C", "POSIX")):
            break
    return ENGLISH


def get_environment_language() -> str:
    """Return the language of the first locale variable that is set, in gettext's order."""
    values = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return select_language((next(filter(None, values), "") or _get_windows_locale()).split(":"))


def _get_windows_locale() -> str:
    """Return the display language of Windows, which sets no locale variable, or "" elsewhere."""
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


_language = get_environment_language()


def get_language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = select_language([code])


@cache
def _load_translations(language: str) -> NullTranslations:
    """Load the wheel's compiled catalog. A checkout compiles it in memory, so it is never stale."""
    if language == ENGLISH:
        return NullTranslations()
    source = RESOURCES / "locale" / f"{language}.po"
    if IS_WHEEL:
        return GNUTranslations(BytesIO(source.with_suffix(".mo").read_bytes()))
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with source.open("rb") as file:
        write_mo(compiled := BytesIO(), read_po(file))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def _(message: str) -> str:
    return message and _load_translations(_language).gettext(message)  # "" maps to the header


def ngettext(singular: str, plural: str, count: int) -> str:
    return _load_translations(_language).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string where it is declared; `_` translates it where it is shown."""
    return message
