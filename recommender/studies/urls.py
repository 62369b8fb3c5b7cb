from django.urls import path

from recommender.studies import views

urlpatterns = [path("user-test/<slug:code>/", views.user_test, name="user-test")]
