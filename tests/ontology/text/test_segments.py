from pytest import approx

from ontology.text.segments import Vocabulary

FOOD, PETS = 1, 2


def vocabulary():
    words = Vocabulary()
    words.put(FOOD, ["hot dogs", "pizza", "tuna"])
    words.put(PETS, ["hamster", "dog", "tuna"])
    return words


def test_a_word_counts_each_time_and_in_each_of_its_segments():
    assert vocabulary().counts("Pizzas, tuna, a hamster and more pizza") == {FOOD: 3, PETS: 2}


def test_a_phrase_hides_its_own_words():
    assert vocabulary().counts("A hot dog on a hot day. Hot") == {FOOD: 1}


def test_scores_are_shares_of_the_words_found():
    first, second = vocabulary().classify("tuna for the hamster")

    assert first == (PETS, approx(2 / 3), ["tuna", "hamster"])
    assert second == (FOOD, approx(1 / 3), ["tuna"])


def test_replacing_one_segments_words_leaves_the_others():
    words = vocabulary()

    words.put(FOOD, ["pizza", "soup"], blocked=["Pizzas"])

    assert words.counts("pizza, soup, tuna, hot dog") == {FOOD: 1, PETS: 2}


def test_the_starter_keeps_training_and_dating_in_their_own_topics(reader):
    assert [topic.segment.slug for topic in reader.topics("Dating")] == ["family"]
    assert "transport" not in [topic.segment.slug for topic in reader.topics("Training")]
