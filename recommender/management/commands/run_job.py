from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from ontology.management.base import DatabaseCommand, working
from recommender.jobs import queue, running
from recommender.jobs.models import Stage
from recommender.jobs.registry import JOBS


class Command(DatabaseCommand):
    help = "Run a scheduled job now, in this process, and return when it is done."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job", choices=[name for name, job in JOBS.items() if job.period])

    def handle(self, *args: Any, job: str, **options: Any) -> None:
        run = queue.request(job)
        with working(job):
            if not running.perform(run.pk):
                raise CommandError(_("A worker is running that job now."))
        run.refresh_from_db()
        if run.stage != Stage.DONE:
            raise CommandError(run.outcome)
        self.stdout.write(run.outcome)
