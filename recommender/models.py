"""Registers each feature's models with Django."""

from recommender.cases import models as cases
from recommender.catalogue import models as catalogue
from recommender.plans import models as plans
from recommender.travellers import models as travellers

__all__ = ["cases", "catalogue", "plans", "travellers"]
