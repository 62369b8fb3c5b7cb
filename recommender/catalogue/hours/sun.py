"""Sunrise, sunset and civil twilight, to a few minutes.

The library gives fixed hours for these unless it may load its own map of time zones.
"""

import math
from datetime import date

from .rules import DAY, NOON

_DEGREES_BELOW_HORIZON = {"sunrise": 0.833, "sunset": 0.833, "dawn": 6, "dusk": 6}


def sun_minute(event: str, day: date, lat: float, lon: float, utc_offset: int) -> int | None:
    """Minutes from local midnight; None in a polar day or night, when the event does not happen."""
    days = (day - date(2000, 1, 1)).days - lon / 360
    anomaly = math.radians(357.529 + 0.98560028 * days)
    centre = 1.915 * math.sin(anomaly) + 0.020 * math.sin(2 * anomaly)
    longitude = math.radians(280.459 + 0.98564736 * days + centre)
    declination = math.asin(math.sin(math.radians(23.44)) * math.sin(longitude))
    noon = (NOON - 4 * lon + 4 * centre - 9.87 * math.sin(2 * longitude) + utc_offset) % DAY
    height = -math.sin(math.radians(_DEGREES_BELOW_HORIZON[event]))
    latitude = math.radians(lat)
    cosine = (height - math.sin(latitude) * math.sin(declination)) / (
        math.cos(latitude) * math.cos(declination)
    )
    if not -1 <= cosine <= 1:
        return None
    half_day = 4 * math.degrees(math.acos(cosine))
    return round(noon - half_day if event in ("sunrise", "dawn") else noon + half_day)
