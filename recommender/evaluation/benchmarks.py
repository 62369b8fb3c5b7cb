"""The benchmarks of `ontour bench`. Each is told whether to use tiny sizes, and gives its figures."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.utils.module_loading import import_string

from recommender.evaluation import (
    backup_speed,
    content_speed,
    event_speed,
    feed_speed,
    import_speed,
    list_speed,
    load,
    memory_speed,
    ontology_speed,
    training_speed,
    upkeep_speed,
)
from recommender.evaluation.figures import Figure
from recommender.evaluation.reading import speed as classify
from recommender.evaluation.taps import speed as taps

BENCHMARKS: dict[str, Callable[[bool], Iterable[Figure]]] = {
    "backup": backup_speed.measure,
    "classify": classify.measure,
    "content": content_speed.measure,
    "feed": feed_speed.measure,
    "events": event_speed.measure,
    "import": import_speed.measure,
    "lists": list_speed.measure,
    "load": load.measure,
    "memory": memory_speed.measure,
    "ontology": ontology_speed.measure,
    "taps": taps.measure,
    "training": training_speed.measure,
    "upkeep": upkeep_speed.measure,
    **{name: import_string(path) for name, path in settings.ONTOUR_BENCHMARKS.items()},
}
