import json

import pytest

from perceptron_gui.analysis import studies, trials
from perceptron_gui.cli.main import main
from perceptron_gui.errors import InputError


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("train xor --kernel rbf", "--kernel"),
        ("train moons --algorithm kernel --degree 2", "--degree"),
        ("train xor --strength 0.01", "--strength"),
        ("train xor --hidden 32", "--hidden"),
        ("train xor --algorithm dual --start zeros", "--start"),
        ("train xor --data-seed 0", "--data-seed"),
        ("train iris --algorithm mlp --follow setosa", "--follow"),
        ("train xor --dpi 200", "--dpi"),
        ("repeat xor --width 7", "--width"),
        ("repeat xor --measure updates", "--measure"),
    ],
)
def test_inapplicable_option_is_rejected_even_at_its_default(capsys, command, option):
    assert main(command.split()) == 2
    assert option in capsys.readouterr().err


def test_inapplicable_option_is_rejected_on_a_saved_experiment(capsys, tmp_path):
    path = str(tmp_path / "a.perceptron")
    assert main(["train", "lihang", "--save", path]) == 0
    assert main(["train", path, "--kernel", "rbf"]) == 2


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt(), 0), (InputError("bad"), 2)])
def test_interrupted_repeat_reports_its_finished_runs(capsys, monkeypatch, error, status):
    run_trials = trials.run_trials

    def fail_at_fourth_run(experiment, offsets, check_cancelled):
        if offsets[0] == 3:
            raise error
        return run_trials(experiment, offsets, check_cancelled)

    monkeypatch.setattr(studies, "MIN_THREADED_RUN_SECONDS", 100)
    monkeypatch.setattr(trials, "run_trials", fail_at_fourth_run)
    assert main(["repeat", "separable", "--runs", "10", "--json"]) == status
    result = json.loads(capsys.readouterr().out)
    assert (result["runs"], result["partial"]) == (3, True)


@pytest.mark.parametrize("command", [["train"], ["repeat", "--runs", "2"]])
def test_every_output_reports_both_files(capsys, tmp_path, command):
    (tmp_path / "a.csv").write_text("a,b,passed\n1,2,no\n,3,no\n5,6,yes\n7,6,yes\n")
    (tmp_path / "b.csv").write_text("a,b,passed\n1,1,no\n2,,no\n3,,no\n")
    arguments = [*command, str(tmp_path / "a.csv"), "--test", str(tmp_path / "b.csv")]
    assert main([*arguments, "--json"]) == 0
    output = capsys.readouterr()
    result = json.loads(output.out)
    keys = ("label", "rows_used", "dropped_rows", "test_rows", "test_dropped_rows")
    assert [result[key] for key in keys] == ["passed", 3, 1, 1, 2]
    assert len(result["notes"]) >= 2
    assert output.err.splitlines() == result["notes"]
    assert main(arguments) == 0
    assert {*result["notes"], "Label column: passed"} <= {*capsys.readouterr().out.splitlines()}
