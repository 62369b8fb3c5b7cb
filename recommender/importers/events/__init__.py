"""Importing events: read and place every file first, then write in short transactions."""

from recommender.importers.events.loading import Options, Report, import_events, import_source

__all__ = ["Options", "Report", "import_events", "import_source"]
