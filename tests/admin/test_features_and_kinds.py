import pytest

from recommender.cases.models import Case
from recommender.catalogue.models import Feature, Kind, Revision
from recommender.travellers.models import create_traveller

ADMIN = "/admin/recommender"


def delete(client, path):
    return client.post(f"{ADMIN}/{path}/delete/", {"post": "yes"})


def test_saving_any_built_in_untouched_changes_nothing(edit):
    def stored():
        kinds = Feature.kinds.through.objects.order_by("feature", "kind").values_list("feature", "kind")
        return list(Feature.objects.values()), list(kinds)

    before = stored()

    assert not any(edit(f"feature/{feature.name}/change") for feature in Feature.objects.all())
    assert stored() == before


def test_lists_and_mappings_are_typed_as_text_and_reach_every_worker(edit):
    schema = Revision.objects.get().schema

    errors = edit(
        "feature/diet/change",
        {
            "implies": "Vegan: vegetarian, Dairy free",
            "word_labels": "raw: Raw: uncooked",
            "button_words": "Raw",
        },
    )

    assert errors == {}
    assert Feature.objects.values_list("implies", "word_labels", "button_words").get(name="diet") == (
        {"vegan": ["dairy_free", "vegetarian"]},
        {"raw": "Raw: uncooked"},
        ["raw"],
    )
    assert Revision.objects.get().schema > schema


@pytest.mark.parametrize(
    ("path", "field", "typed"),
    [
        ("feature/diet", "with_label", "With {word}"),
        ("feature/diet", "with_label", "{} and {}"),
        ("feature/diet", "implies", "vegan"),
        ("feature/diet", "word_labels", "a: one\nA: two"),
        ("feature/price", "less_label", "Under {}"),
        ("feature/price", "step", "0"),
        ("feature/price", "step", "1e300"),
        ("feature/price", "span", "nan"),
        ("kind/eat", "peak_hours", "12, 24"),
        ("kind/eat", "radius_m", "0"),
    ],
)
def test_bad_value_is_refused_at_its_own_input(edit, path, field, typed):
    assert list(edit(f"{path}/change", {field: typed})) == [field]


def test_new_feature_goes_on_to_the_buttons_of_its_type(admin_client):
    data = {"name": "noise", "label": "Noise", "type": "real", "kinds": ["eat"], "position": 5}

    page = admin_client.post(f"{ADMIN}/feature/add/", data, follow=True)

    assert 'name="less_label"' in page.text
    assert 'name="with_label"' not in page.text


def test_name_and_type_cannot_change(edit):
    assert edit("feature/diet/change", {"name": "food", "type": "real"}) == {}
    assert edit("kind/eat/change", {"slug": "dine", "peak_hours": "19,12"}) == {}

    assert Feature.objects.get(label="Diet", name="diet").type == "set"
    assert Kind.objects.get(label="Eat", slug="eat").peak_hours == [12, 19]


@pytest.mark.parametrize("name", ["distance", "closes_in", "price"])
def test_features_that_rules_name_cannot_be_deleted(admin_client, name):
    delete(admin_client, f"feature/{name}")
    admin_client.post(
        f"{ADMIN}/feature/", {"action": "delete_selected", "_selected_action": name, "post": "yes"}
    )

    assert Feature.objects.filter(name=name).exists()


def test_new_kind_has_the_features_that_all_kinds_share(edit):
    assert list(edit("kind/add", {"slug": "Swim", "label": "Swim"})) == ["slug"]
    assert edit("kind/add", {"slug": "swim", "label": "Swim"}) == {}

    assert [feature.name for feature in Kind.objects.get(slug="swim").features.all()] == [
        "distance",
        "closes_in",
        "price",
        "category",
        "amenities",
        "wheelchair",
        "description",
    ]


def test_only_a_kind_without_places_or_cases_can_be_deleted(admin_client, place):
    Case.objects.create(traveller=create_traveller()[0], kind_id="see", lat=0, lon=0)

    assert "searches for “See”" in delete(admin_client, "kind/see").text
    assert "The places of the kind “Eat”" in delete(admin_client, "kind/eat").text
    delete(admin_client, "kind/shop")

    assert [kind.slug for kind in Kind.objects.all()] == ["eat", "coffee", "drink", "see", "stay", "event"]
