"""The recipe for a new rule in docs/architecture.md, applied to a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.linear_model import SGDClassifier

from tests.helpers import prepare_problem

ROOT = Path(__file__).parents[2]
SCRIPT = """
from pathlib import Path
from perceptron_gui.cli.main import main
from perceptron_gui.presenters.explanation.sections import explain_update
from perceptron_gui.storage.experiment_file import load_experiment

main("train eight-points --algorithm logistic --json --save a.perceptron --plot a.png".split())
sections = explain_update(load_experiment(Path("a.perceptron")).run.get_snapshot(1))
print(*(equation for section in sections for equation in section.equations), sep="\\n")
"""


def apply_recipe(directory):
    for name in ("perceptron_gui", "resources"):
        shutil.copytree(ROOT / name, directory / name, ignore=shutil.ignore_patterns("__pycache__"))
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rule_source, registry_line = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    rule_path = directory / rule_source.partition("\n")[0].removeprefix("# ")
    rule_path.write_text(rule_source, encoding="utf-8")
    registry = directory / "perceptron_gui/algorithms/registry.py"
    source = registry.read_text(encoding="utf-8").replace('"mlp":', f'{registry_line}"mlp":')
    rule_import = "from perceptron_gui.algorithms.rules.logistic import LOGISTIC\n"
    registry.write_text(rule_import + source, encoding="utf-8")


def test_documented_rule_trains_saves_plots_and_explains(tmp_path):
    apply_recipe(tmp_path)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    result, end = json.JSONDecoder().raw_decode(output)

    samples = prepare_problem("eight-points")[0].train
    options = {"learning_rate": "constant", "eta0": 0.1, "max_iter": 50, "tol": None}
    peer = SGDClassifier("log_loss", penalty=None, shuffle=False, **options)
    peer.fit(samples.x, samples.y)
    assert (result["stop"], result["updates"]) == ("budget", 400)
    assert [*result["weights"], result["bias"]] == pytest.approx([*peer.coef_[0], *peer.intercept_])
    assert f"b ← b + ηy₁σ(−y₁·s₁) = 0 {'+' if samples.y[0] > 0 else '−'} 0.05" in output[end:]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
