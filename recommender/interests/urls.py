from django.urls import path

from recommender.interests import views

urlpatterns = [
    path("you/interests/", views.interests, name="interests"),
    path("you/interests/pick/", views.pick, name="pick-interests"),
]
