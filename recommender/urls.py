from django.urls import include, path

from recommender.cases.views import purposes, screen, sheet, start
from recommender.catalogue import views as catalogue
from recommender.plans import views as plans

urlpatterns = [
    path("cases/<int:case_id>/<int:cycle>/", screen.screen, name="screen"),
    path("cases/<int:case_id>/<int:cycle>/<int:place_id>/", sheet.sheet, name="sheet"),
    path("cases/<int:case_id>/<int:cycle>/map/", sheet.card_map, name="map"),
    path("cases/", start.begin, name="begin"),
    path("", start.start, name="start"),
    path("do/", purposes.purposes, name="purposes"),
    path("do/<int:task_id>/<int:concept_id>/", purposes.purpose, name="purpose"),
    path("where/", catalogue.where, name="where"),
    path("search/", catalogue.search, name="search"),
    path("sample/", catalogue.open_sample_town, name="sample"),
    path("places/<int:place_id>/", catalogue.place, name="place"),
    path("places/<int:place_id>/note/", plans.add_note, name="add-note"),
    path("trips/", plans.notes, name="trips"),
    path("notes/", plans.notes, name="notes"),
    path("notes/<int:note_id>/", plans.note, name="note"),
    path("notes/<int:note_id>/remove/", plans.remove_note, name="remove-note"),
    path("", include("recommender.accounts.urls")),
]
