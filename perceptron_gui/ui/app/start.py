"""`perceptron-gui`: the setup that must run before the window's libraries are loaded."""

import gc
import signal


def main() -> int:
    gc.disable()  # a tenth of the time of importing; the window collects for itself later
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C
    from perceptron_gui.ui.app.application import run

    return run()
