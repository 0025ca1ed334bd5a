"""The directory of the icons, styles, lessons and translations, in a wheel or a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
IS_WHEEL = (_PACKAGE / "bundled").is_dir()
RESOURCES = _PACKAGE / "bundled" if IS_WHEEL else _PACKAGE.parent / "resources"
