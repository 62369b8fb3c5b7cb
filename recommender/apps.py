from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models import signals
from django.utils.translation import gettext_lazy as _


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = _("Guide")

    def ready(self) -> None:
        from recommender.cases.learning import unlearn
        from recommender.catalogue import builtin
        from recommender.catalogue.models import Feature, Kind, publish_schema
        from recommender.content import models as content
        from recommender.interests import changes
        from recommender.operations import identity

        connection_created.connect(identity.adopt_key)
        signals.post_migrate.connect(identity.install, sender=self)
        changes.connect()
        signals.pre_delete.connect(unlearn, sender="recommender.Traveller")
        signals.post_migrate.connect(builtin.install, sender=self)
        signals.post_migrate.connect(content.install, sender=self)
        signals.m2m_changed.connect(publish_schema, sender=Feature.kinds.through)
        for model in (Kind, Feature):
            signals.post_save.connect(publish_schema, sender=model)
            signals.post_delete.connect(publish_schema, sender=model)
