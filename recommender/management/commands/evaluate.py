from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console

from recommender.evaluation.evaluations import EVALUATIONS
from recommender.evaluation.installation import RunFailed
from recommender.management.figures import render


class Command(BaseCommand):
    help = "Measure quality on test data. Your own database is neither read nor changed."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=EVALUATIONS)
        parser.add_argument("--data", type=Path, metavar="DIR", help="the folder that holds the data")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        name, data = options["name"], options["data"]
        if data and not data.is_dir():
            raise CommandError(f"{data} is not a folder.")
        try:
            with Console(stderr=True).status(f"Evaluating {name}"):
                figures = list(EVALUATIONS[name](data))
        except RunFailed as error:
            raise CommandError(str(error)) from error
        self.stdout.write(render({name: figures}, as_json=options["json"]))
