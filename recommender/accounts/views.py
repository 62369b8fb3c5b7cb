from django.http import HttpRequest, HttpResponse

from recommender.frame.responses import page


def you(request: HttpRequest) -> HttpResponse:
    return page(request, "problem.html", {"title": "You", "tab": "you"})
