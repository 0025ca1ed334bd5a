"""Run the tests, after setting up whatever is missing. Without arguments, on every core."""

import sys

from environment import run_in_environment
from interpreter import ROOT

if __name__ == "__main__":
    arguments = sys.argv[1:] or ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    sys.exit(run_in_environment(["-m", "pytest", *arguments], extra="dev", cwd=ROOT))
