"""Background jobs. The database says what is due; Celery's messages only wake a worker to do it."""
