"""Single runs on real course files. The many-seed homework is in tests/ui/test_homework.py."""

from tests.helpers import get_final_classifier, get_updated_rows, train_on


def test_sonar_converges_with_known_counts(shared):
    run = train_on(shared / "data/sonar.csv", positive="R", max_epochs=300_000)
    assert (run.outcome.stop, run.update_count, run.epoch_count) == (
        "converged",
        2_729_231,
        275_227,
    )
    assert get_final_classifier(run).weights[-1] == 219


def test_homework_15_update_counts_depend_on_tie_rule(shared):
    path = shared / "data/hw1_15_train.dat"
    rows = get_updated_rows(train_on(path, tie="negative"))
    assert (len(rows), rows[-1]) == (45, 136)
    assert train_on(path, tie="positive").update_count == 41


def test_neuron_updates_per_epoch_on_iris(shared):
    run = train_on(
        shared / "data/iris.data",
        classes=("Iris-setosa", "Iris-versicolor"),
        features=("1", "3"),
        algorithm="neuron",
        rate=0.1,
    )
    assert run.count_updates_per_epoch().tolist() == [2, 2, 3, 2, 1, 0]
