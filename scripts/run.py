"""Open the window, after setting up whatever is missing. Arguments go to the app."""

import sys

from environment import run_in_environment
from interpreter import ROOT

if __name__ == "__main__":
    sys.exit(run_in_environment([str(ROOT / "main.py"), *sys.argv[1:]]))
