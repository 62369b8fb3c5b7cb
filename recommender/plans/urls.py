from django.urls import path

from recommender.plans.views import bag, notes, offline, trips

urlpatterns = [
    path("trips/", trips.trip, name="trips"),
    path("trips/new/", trips.plan, name="new-trip"),
    path("trips/saved/", offline.saved, name="saved"),
    path("trips/<int:trip_id>/", trips.trip, name="trip"),
    path("trips/<int:trip_id>/edit/", trips.plan, name="edit-trip"),
    path("trips/<int:trip_id>/delete/", trips.delete, name="delete-trip"),
    path("trips/<int:trip_id>/export.<slug:extension>", trips.export, name="export-trip"),
    path("trips/<int:trip_id>/bag/", bag.fill, name="fill-bag"),
    path("trips/<int:trip_id>/bag/<int:place_id>/", bag.item, name="item"),
    path("trips/<int:trip_id>/bag/<int:place_id>/add/", bag.add, name="add-item"),
    path("trips/<int:trip_id>/bag/<int:place_id>/rate/", bag.rate_item, name="rate-item"),
    path("trips/<int:trip_id>/bag/<int:place_id>/remove/", bag.remove, name="remove-item"),
    path("places/<int:place_id>/note/", notes.add_note, name="add-note"),
    path("notes/", notes.notes, name="notes"),
    path("notes/export.<slug:extension>", notes.export_notes, name="export-notes"),
    path("notes/<int:note_id>/", notes.note, name="note"),
    path("notes/<int:note_id>/rate/", notes.rate_note, name="rate-note"),
    path("notes/<int:note_id>/remove/", notes.remove_note, name="remove-note"),
    path("offline/", offline.offline, name="offline"),
    path("manifest.webmanifest", offline.manifest, name="manifest"),
    path("sw.js", offline.worker, name="worker"),
]
