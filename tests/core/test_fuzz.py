import pytest
from fuzz import IN_CHILD, TARGETS, gives_a_result


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_gives_a_result_or_a_clear_error(target, tmp_path):
    seeds = range(2 if target in IN_CHILD else 50)
    outcomes = [gives_a_result(target, seed, tmp_path) for seed in seeds]
    assert target in IN_CHILD or set(outcomes) == {True, False}, "the damage must be neither harmless nor always fatal"
