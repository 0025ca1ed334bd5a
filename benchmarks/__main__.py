"""Run the benchmarks, and print the results as Markdown tables."""

import argparse
import importlib
from pathlib import Path

PARTS = ("training", "growth", "files", "commands", "launch", "playback", "features")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=PARTS, action="append")
parser.add_argument("--data", type=Path, help="a directory with sonar.csv and hw1_18_train.dat")
arguments = parser.parse_args()
for part in arguments.only or PARTS:
    importlib.import_module(f"benchmarks.{part}").run(arguments.data)
