"""Start Perceptron Lab."""

import sys

from perceptron_gui.ui.app.start import main

if __name__ == "__main__":
    sys.exit(main())
