from django.urls import include, path

from recommender.cases.views import purposes, screen, sheet, start, stating
from recommender.catalogue import views as catalogue

urlpatterns = [
    path("cases/<int:case_id>/<int:cycle>/", screen.screen, name="screen"),
    path("cases/<int:case_id>/<int:cycle>/<int:place_id>/", sheet.sheet, name="sheet"),
    path("cases/<int:case_id>/<int:cycle>/map/", sheet.card_map, name="map"),
    path("cases/", start.begin, name="begin"),
    path("", start.start, name="start"),
    path("like/", stating.like, name="like"),
    path("features/", stating.features, name="features"),
    path("do/", purposes.purposes, name="purposes"),
    path("do/<int:task_id>/<int:concept_id>/", purposes.purpose, name="purpose"),
    path("where/", catalogue.where, name="where"),
    path("search/", catalogue.search, name="search"),
    path("sample/", catalogue.open_sample_town, name="sample"),
    path("places/<int:place_id>/", catalogue.place, name="place"),
    path("feed/", include("recommender.feed.urls")),
    path("", include("recommender.plans.urls")),
    path("", include("recommender.accounts.urls")),
    path("", include("recommender.areas.urls")),
    path("", include("recommender.reports.urls")),
    path("", include("recommender.interests.urls")),
    path("", include("recommender.studies.urls")),
]
