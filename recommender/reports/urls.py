from django.urls import path

from recommender.reports import views

urlpatterns = [
    path("places/<int:place_id>/report/", views.report, name="report"),
    path("reports/", views.reports, name="reports"),
    path("reports/<int:report_id>/withdraw/", views.withdraw, name="withdraw-report"),
]
