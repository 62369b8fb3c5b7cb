"""For `ontour bench`: the product's own settings, with the baselines' views added."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "config.bench_urls"
