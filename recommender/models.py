"""Registers each feature's models with Django."""

from recommender.catalogue import models as catalogue
from recommender.travellers import models as travellers

__all__ = ["catalogue", "travellers"]
