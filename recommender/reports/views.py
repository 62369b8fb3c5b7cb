"""Making a report, and the traveller's list of their own, where each can be taken back."""

from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from recommender.catalogue.habits import habits_of
from recommender.catalogue.schema import current_version, load_schema
from recommender.catalogue.wording import PlaceWording
from recommender.engine.features import PRICE
from recommender.frame.errors import bad_input, first_error
from recommender.frame.responses import page, see_other
from recommender.reports import reporting
from recommender.reports.models import Report, Subject
from recommender.travellers.cookies import as_traveller, token_hash_of, traveller_of
from recommender.travellers.models import Traveller

LISTED = 200


class ReportForm(forms.Form):
    subject = forms.ChoiceField(choices=Subject.choices, required=False)
    price = forms.IntegerField(required=False)


def _way_back(request: HttpRequest) -> str:
    url = (request.POST or request.GET).get("back", "")
    return url if url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else ""


def _to_list(request: HttpRequest, **query: str) -> HttpResponse:
    return see_other(f"{reverse('reports')}?{urlencode({'back': _way_back(request), **query})}")


@require_POST
def report(request: HttpRequest, place_id: int) -> HttpResponse:
    if not (form := ReportForm(request.POST)).is_valid():
        return bad_input(request, first_error(form))
    # A button has one name, so a band's button says nothing of the subject.
    subject = form.cleaned_data["subject"] or Subject.PRICE

    def respond(traveller: Traveller) -> HttpResponse:
        try:
            reporting.report(traveller, place_id, subject, form.cleaned_data["price"])
        except ValidationError as error:
            return bad_input(request, error.messages[0])
        return _to_list(request, made=subject)

    return as_traveller(request, respond)


@require_POST
def withdraw(request: HttpRequest, report_id: int) -> HttpResponse:
    if traveller := traveller_of(request):
        reporting.withdraw(traveller, report_id)
    return _to_list(request)


@require_safe
def reports(request: HttpRequest) -> HttpResponse:
    wording = PlaceWording(load_schema(current_version().schema), habits_of(request))
    own = Report.objects.filter(traveller__token_hash=token_hash_of(request)).select_related("place")
    rows = [
        (
            one,
            wording.habits.name_of(one.place),
            one.price and wording.number(PRICE, one.price, one.place.zone),
        )
        for one in own.order_by("-made_at", "-id")[:LISTED]
    ]
    done = ""
    if (made := request.GET.get("made")) == Subject.CLOSED:
        done = _("Thank you. You won’t be shown that place again.")
    elif made:
        done = _("Thank you. It will show once it has been checked.")
    values = {"rows": rows, "done": done, "back": _way_back(request), "tab": "you"}
    return page(request, "reports/reports.html", values)
