from django.apps import AppConfig
from django.db.models import signals
from django.utils.translation import gettext_lazy as _


class OntologyConfig(AppConfig):
    name = "ontology"
    verbose_name = _("Ontology")

    def ready(self) -> None:
        from ontology import first_run, revisions

        signals.post_migrate.connect(first_run.install, sender=self)
        for model in revisions.WATCHED:
            signals.post_save.connect(revisions.publish_row, sender=model)
            signals.post_delete.connect(revisions.publish_row, sender=model)
