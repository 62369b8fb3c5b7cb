from django.urls import path

from recommender.feed.views import feed, taps

urlpatterns = [
    path("", feed.feed, name="feed"),
    path("saved/", feed.saved, name="feed-saved"),
    path("signal/", taps.signal, name="feed-signal"),
    path("opened/", taps.opened, name="feed-opened"),
]
