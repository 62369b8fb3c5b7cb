from django.contrib.auth.models import Group

from ontology.management.commands import add_expert
from questionnaire.admin.access import researchers


class Command(add_expert.Command):
    help = "Make a login that can run surveys and see nothing else, and print its first password."
    role = "a researcher"

    def group(self) -> Group:
        return researchers()
