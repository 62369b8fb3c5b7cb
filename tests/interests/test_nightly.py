"""The nightly job, its chunks, and what can go wrong between them."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from recommender.content.models import Item
from recommender.engine.interests.vectors import PRIOR
from recommender.interests import editions, fitting, nightly, refitting, signals, upkeep, vectorising
from recommender.interests.models import Edition, ItemVector, Terms, Weights
from recommender.jobs import queue, running, watching
from recommender.jobs.models import Run
from recommender.travellers.models import create_traveller
from tests.interests.shelf import add_item


@pytest.fixture
def fans(shelf, monkeypatch):
    """Three, in two chunks, with a model each."""
    monkeypatch.setattr(nightly, "TRAVELLERS_PER_CHUNK", 2)
    three = [shelf.fan("music", "sport"), shelf.fan("sport"), shelf.fan("music")]
    refitting.learn()
    return three


def begin():
    running.perform(queue.request("retrain").pk)
    return list(Run.objects.filter(job="train_chunk", stage="waiting").order_by("id"))


def stages():
    return list(Edition.objects.order_by("id").values_list("stage", flat=True))


def fail(*_arguments, **_options):
    raise MemoryError


def test_the_new_edition_is_swapped_in_only_with_its_last_chunk(shelf, fans):
    before = shelf.scores(fans[2])
    first, second = begin()

    running.perform(second.pk)
    assert (stages(), shelf.scores(fans[2])) == (["live", "training"], before)
    running.perform(first.pk)

    assert stages() == ["replaced", "live"]
    assert Edition.objects.values_list("items", "travellers", "labels").get(stage="live") == (11, 3, 12)
    assert [shelf.ranking(fan)[0] for fan in fans] == ["music", "sport", "music"]


def test_j1_a_run_delivered_twice_leaves_what_one_leaves(fans):
    chunks = begin()
    assert nightly.retrain() == "The last training is still under way."
    running.perform(chunks[0].pk)
    once = list(Weights.objects.order_by("id").values())

    edition = Edition.objects.get(stage="training")
    assert nightly.train_chunk(edition.pk, 0, fans[2].pk) == "Nothing was left to do."
    assert list(Weights.objects.order_by("id").values()) == once
    assert [running.perform(chunks[1].pk) for _ in range(2)] == [True, False]

    assert stages() == ["replaced", "live"]
    assert Edition.objects.get(stage="live").travellers == 3


@pytest.mark.parametrize(
    ("module", "step"), [(vectorising, "store_vectors"), (fitting, "fit"), (nightly, "_swap_in")]
)
def test_a_failed_run_leaves_the_last_good_weights_and_the_next_one_succeeds(
    shelf, fans, monkeypatch, module, step
):
    before = editions.current(), shelf.scores(fans[0])
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(module, step, fail)
        nightly.retrain_here()

    assert (editions.current(), shelf.scores(fans[0])) == before
    nightly.retrain_here()
    assert stages() == ["replaced", "abandoned", "live"]


def test_signals_items_and_travellers_that_arrive_during_the_night_are_in_the_new_edition(shelf, fans):
    first, second = begin()
    running.perform(first.pk)
    shelf.fan("sport", "music", traveller=fans[0])
    newcomer, shelf.news["opera"] = shelf.fan("sport"), add_item("Jazz festival")

    refitting.learn()
    assert shelf.ranking(fans[0])[0] == "sport"
    running.perform(second.pk)

    assert stages() == ["replaced", "live"]
    assert [shelf.ranking(fan)[0] for fan in (fans[0], newcomer)] == ["sport", "sport"]
    assert shelf.scores(fans[2])["opera"] > 0


def test_a_slow_chunk_does_not_overwrite_a_newer_refit(shelf, fans, monkeypatch):
    chunks, store = begin(), fitting.store

    def overtaken(*arguments, replace):
        if not replace:
            shelf.fan("sport", "music", traveller=fans[0])
            refitting.learn()
        store(*arguments, replace=replace)

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "store", overtaken)
        running.perform(chunks[0].pk)
    running.perform(chunks[1].pk)

    assert shelf.ranking(fans[0])[0] == "sport"


def test_retraining_by_hand_overtakes_a_night_that_is_under_way(fans, capsys):
    chunks = begin()

    call_command("retrain")
    for chunk in chunks:
        running.perform(chunk.pk)

    assert stages() == ["replaced", "abandoned", "live"]
    assert capsys.readouterr().out.endswith("is in use. Items: 11; travellers: 3; labels: 12.\n")


def test_old_editions_are_emptied_by_the_next_run(fans, clock):
    kept = nightly.retrain_here()
    clock.shift(timedelta(days=1))

    live = nightly.retrain_here()

    for model in (ItemVector, Weights):
        assert set(model.objects.values_list("edition", flat=True)) == {kept.pk, live.pk}
    assert Edition.objects.filter(arrays=b"").count() == 1


def priors(items):
    return editions.vectors_of(editions.current().id, [item.pk for item in items]).column(PRIOR)


def test_what_others_liked_comes_first_for_a_stranger(shelf):
    for _ in range(4):
        traveller = create_traveller()[0]
        signals.record(traveller.pk, shelf.news["culture"].pk, "more")
        signals.record(traveller.pk, shelf.news["food"].pk, "less")

    nightly.retrain_here()

    assert shelf.ranking(None)[::4] == ["culture", "food"]
    assert not priors(shelf.tv["music"]).any()


def test_of_two_items_opened_as_often_the_one_shown_less_has_the_higher_prior(shelf):
    rare, common = shelf.news["culture"], shelf.news["food"]
    vectorising.catch_up()
    for item, shown in ((rare, 5), (common, 200)):
        Terms.objects.filter(item=item).update(shown=shown)
        for _ in range(3):
            signals.record(create_traveller()[0].pk, item.pk, "opened")

    nightly.retrain_here()

    assert priors([rare])[0] > priors([common])[0]


def test_feedback_on_sample_items_leaves_real_priors_alone(shelf):
    real, traveller = list(Item.objects.all()), create_traveller()[0]
    signals.record(traveller.pk, real[0].pk, "more")
    signals.record(traveller.pk, real[1].pk, "less")
    nightly.retrain_here()
    before = priors(real).tolist()
    for number in range(20):
        item = add_item(f"Jazz concert {number}" if number % 4 else f"Football {number}", sample=True)
        signals.record(traveller.pk, item.pk, "more" if number % 4 else "less")

    nightly.retrain_here()

    assert priors(real).tolist() == before


def test_a_grown_corpus_gets_a_new_edition_from_an_import_or_a_worker(shelf, clock):
    nightly.after_import()
    add_item("One more")
    nightly.after_import()
    assert (stages(), ItemVector.objects.count()) == (["replaced", "live"], 12)

    for title in ("Two more", "Three more"):
        add_item(title)
    assert not upkeep.training_is_wanted()
    clock.shift(timedelta(minutes=2))
    for _ in range(2):
        watching.look()

    assert Run.objects.filter(job="retrain").count() == 1


def test_a_failed_refit_is_recorded_and_its_travellers_stay_due(shelf, monkeypatch):
    shelf.fan()
    monkeypatch.setattr(fitting, "fit", fail)

    assert not watching.look()

    assert Run.objects.get().outcome.startswith("MemoryError")
    assert upkeep.something_to_learn()


def test_the_admin_lists_each_run_and_starts_another(fans, admin_client):
    edition = nightly.retrain_here()
    url = "/admin/recommender/edition/"

    page = admin_client.get(url).text
    admin_client.post(url, {"action": "train_again", "_selected_action": edition.pk})

    assert '<td class="field-stage">In use</td>' in page
    assert '<td class="field-labels">12</td>' in page
    assert admin_client.get(f"{url}{edition.pk}/change/").status_code == 200
    assert Run.objects.filter(job="retrain", stage="waiting").exists()
