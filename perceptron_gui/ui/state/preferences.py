"""What the app remembers between launches."""

from PySide6.QtCore import QSettings


def get_preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "perceptron-lab", "app")
