import pytest

from recommender.evaluation.ontology_speed import measure

pytestmark = pytest.mark.own_database


def test_the_benchmark_compares_saves_tree_pages_and_matches_through_the_views():
    ratios = {figure.label.partition(":")[0]: figure.value for figure in measure(True) if figure.at_most == 2}

    assert {"Grid save", "Tree page", "Match", "Match right after a judgement"} <= set(ratios)
    assert min(ratios.values()) > 0
