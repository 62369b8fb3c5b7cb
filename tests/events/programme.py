"""Made-up calendars and tables of events in Helsinki."""

from recommender.admin.events import written
from recommender.catalogue.events.dates import Date
from recommender.catalogue.models import Place
from tests.town import HERE


def vevent(name, start, *lines, uid=None, geo=f"{HERE.lat};{HERE.lon}"):
    """start: what follows DTSTART, such as ":20270513T210000"."""
    own = [f"UID:{uid or name}", f"SUMMARY:{name}", f"DTSTART{start}", *([f"GEO:{geo}"] if geo else [])]
    return "\r\n".join(["BEGIN:VEVENT", *own, *lines, "END:VEVENT", ""])


def calendar(*events):
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(events)}END:VCALENDAR\r\n"


def dates(name):
    """As the admin writes them, in local time."""
    event = Place.objects.get(name=name)
    return [written(Date(*date), event.zone) for date in event.dates]


def listed():
    return sorted(Place.objects.events().listed().values_list("name", flat=True))


def causes(report):
    return [(problem.line, problem.cause) for problem in report.problems]


# At noon on Thursday 13 May 2027. Each is 111 m further north than the last.
AGENDA = """id,title,date,time,end time,lat,lon,price,category
1,Jazz night,2027-05-13,21:00,23:00,60.170,24.9426,25 €,Music
2,Flea market,2027-05-13,,,60.171,24.9426,free,Market
3,Breakfast talk,2027-05-13,08:00,10:00,60.172,24.9426,free,Talk
4,Organ recital,2027-05-13,11:30,13:00,60.173,24.9426,10 €,Music
5,Opera gala,2027-05-14,19:00,22:30,60.174,24.9426,80 €,Music
6,Poetry slam,2027-05-15,18:00,,60.175,24.9426,free,Talk
7,Poetry slam,2027-05-22,18:00,,60.175,24.9426,free,Talk
8,Yoga,2027-05-13,11:00,12:10,60.180,24.9426,5 €,Sport
9,Midsummer fire,2027-06-25,22:00,24:00,60.176,24.9426,,Festival
"""
