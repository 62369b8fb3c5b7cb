from django.db import models

from recommender.travellers.models import Traveller


class DeviceLink(models.Model):
    """A one-time link that hands a traveller's token to another device. A new one replaces the last."""

    traveller = models.OneToOneField(Traveller, models.CASCADE, related_name="device_link")
    code_hash = models.CharField(max_length=64, unique=True)
    # Only the link's code unseals it, so a copy of the database holds nobody's token.
    sealed_token = models.BinaryField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Device link {self.pk}"
