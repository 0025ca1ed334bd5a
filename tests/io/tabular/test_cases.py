import re

import pytest

from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError
from perceptron_gui.experiment.loading import attach_test_set, load_dataset
from perceptron_gui.options import get_options
from tests.io.tabular.cases import parametrize_cases


@parametrize_cases
def test_loader_reads_case(case, tmp_path):
    path, test = case.write(tmp_path)

    def read(options):
        chosen = {name: get_options(DataSettings)[name].parse(options[name]) for name in options}
        settings = DataSettings(str(path), test=test and str(test), **chosen)
        return attach_test_set(load_dataset(settings), settings)

    if case.is_ambiguous:
        with pytest.raises(InputError) as question:
            read({})
        assert question.value.options == tuple(case.options)
    if case.error:
        with pytest.raises(InputError, match=re.escape(case.error)):
            read(case.options)
    else:
        case.check(read(case.options))
