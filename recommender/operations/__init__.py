"""Running an installation: its key, its backups, and seeing how it fares."""
