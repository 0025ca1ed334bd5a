import pytest

pytest.register_assert_rewrite("tests.io.tabular.cases")
