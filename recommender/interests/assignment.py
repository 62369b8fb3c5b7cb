"""Which feed model a traveller gets."""

DEFAULT = "default"


def feed_model_of(traveller_id: int | None) -> str:
    """A name in the engine's MODELS. Training and the feed ask here; another model's weights are refitted."""
    return DEFAULT
