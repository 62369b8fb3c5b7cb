from collections import Counter

from ontology.text.tokens import is_common_noun
from recommender.catalogue.builtin import EVERY_KIND, FEATURES
from recommender.importers.formats.cuisines import DIETS, KNOWN
from recommender.importers.formats.osm_kinds import ROLES


def targets(records):
    return {target for record in records.concepts + records.actions for target in record.targets}


def test_it_is_as_large_as_the_papers_and_marked_model_written(records):
    names = {concept.uri: concept.labels[0].text for concept in records.concepts}
    segments = [names[segment.root] for segment in records.segments]

    assert segments[:6] == ["TV", "music", "book/comic", "game", "automobile", "excursion"]
    assert len(segments) == 23
    assert len(records.tasks) >= 158
    assert len(names) == len(records.concepts) >= 600
    everything = records.tasks + records.concepts + records.actions + records.words
    assert {record.origin for record in everything} == {"model-written"}


def test_every_segment_has_a_hundred_common_nouns(records):
    counts = Counter(word.segment for word in records.words if is_common_noun(word.text))

    assert min(counts[segment.slug] for segment in records.segments) >= 100


def test_every_cell_is_judged_once_and_agrees_with_its_narrower_actions(records, reader):
    graph = reader.graph
    cells = [graph.action(task, root) for task in range(len(records.tasks)) for root in graph.segment_at]

    assert {cell.judgement for cell in cells} == {"yes", "no"}
    assert len({action.key for action in records.actions}) == len(records.actions)
    for action in filter(graph.usable, graph.actions.values()):
        assert graph.action(action.task, graph.paths(action.concept)[0][-1]).sensible


def test_every_segment_has_a_menu_whose_leaves_lead_somewhere(reader):
    graph = reader.graph
    for root in graph.segment_at:
        menus = [cell for cell in graph.actions_on[root].values() if cell.achieved_by]
        assert menus, graph.terms[root].name()
    steps = {step for action in graph.actions.values() for step in action.achieved_by}
    leaves = [graph.actions[step] for step in steps if not graph.actions[step].achieved_by]

    assert [leaf for leaf in leaves if not any(reader.leads(leaf.task, leaf.concept))] == []


def test_every_concept_leads_somewhere(reader):
    [find] = reader.graph.verbs.get("find")
    concepts = [term for term in reader.graph.terms.values() if term.kind == "concept"]

    assert [concept.name() for concept in concepts if not any(reader.leads(find, concept.id))] == []


def test_every_kind_category_and_cuisine_of_the_importer_is_mapped(records):
    mapped = targets(records)

    assert {(kind, "", "") for kind in EVERY_KIND} - mapped == set()
    assert {(role.kind, "category", role.category) for role in ROLES.values()} - mapped == set()
    assert KNOWN - DIETS - {word for _kind, feature, word in mapped if feature == "cuisine"} == set()
    assert {("eat", "diet", diet) for diet in DIETS} - mapped == set()


def test_targets_name_only_kinds_and_features_that_exist(records):
    features = {(kind, one["name"]) for one in FEATURES for kind in one.get("kinds", EVERY_KIND)}
    features |= {(kind, "") for kind in [*EVERY_KIND, "event"]}

    assert {(kind, feature) for kind, feature, _word in targets(records)} - features == set()
