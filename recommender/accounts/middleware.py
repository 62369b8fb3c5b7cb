"""A request whose traveller has been erased, perhaps while it ran, is told so."""

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from recommender.accounts.holdings import holdings
from recommender.frame.errors import problem
from recommender.travellers.cookies import COOKIE, traveller_of
from recommender.travellers.models import Traveller

# How code fails when rows that it has just read are gone.
VANISHED = (DatabaseError, ObjectDoesNotExist, IndexError)


class ErasedTravellers(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        vanished = isinstance(exception, VANISHED)
        if isinstance(caller := getattr(request, "auth", None), Traveller):
            if not vanished or Traveller.objects.filter(pk=caller.pk).exists():
                return None
            response = problem(request, 401, _("That token is not known"), _("Its traveller was deleted."))
            response["WWW-Authenticate"] = "Bearer"
            return response
        lost = (
            _names_own_row(request)
            if isinstance(exception, Http404)
            else vanished and COOKIE in request.COOKIES
        )
        if not lost or traveller_of(request):
            return None
        detail = _(
            "Nothing is kept for this browser. Your data was deleted, this device was signed out, "
            "or the address belongs to another browser."
        )
        return problem(request, 404, _("Nothing here"), detail)


def _names_own_row(request: HttpRequest) -> bool:
    named = request.resolver_match.kwargs if request.resolver_match else {}
    return any(f"{holding.model._meta.model_name}_id" in named for holding in holdings())
