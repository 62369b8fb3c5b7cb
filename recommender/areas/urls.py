from django.urls import path

from recommender.areas import views

urlpatterns = [
    path("area/", views.load_area, name="load-area"),
    path("cases/<int:case_id>/area/", views.area, name="area"),
]
