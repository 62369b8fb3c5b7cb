from django.urls import path

from recommender.accounts import views

urlpatterns = [
    path("you/", views.you, name="you"),
    path("you/needs/", views.switch_need, name="switch-need"),
    path("you/link/", views.link, name="link"),
    path("you/sign-out-others/", views.sign_out_others, name="sign-out-others"),
    path("you/export/", views.export, name="export"),
    path("you/erase/", views.erase, name="erase"),
    path("privacy/", views.privacy, name="privacy"),
    path("join/<slug:code>/", views.join, name="join"),
]
