"""Registers each feature's models with Django."""

from recommender.accounts import models as accounts
from recommender.areas import models as areas
from recommender.cases import models as cases
from recommender.catalogue import models as catalogue
from recommender.content import models as content
from recommender.importers import models as importers
from recommender.interests import models as interests
from recommender.jobs import models as jobs
from recommender.operations import models as operations
from recommender.plans import models as plans
from recommender.reports import models as reports
from recommender.studies import models as studies
from recommender.travellers import models as travellers

__all__ = [
    "accounts",
    "areas",
    "cases",
    "catalogue",
    "content",
    "importers",
    "interests",
    "jobs",
    "operations",
    "plans",
    "reports",
    "studies",
    "travellers",
]
