from django.urls import path

from questionnaire.admin import files, queue, responses, surveys
from questionnaire.admin.access import either, research, review

app_name = "research"
urlpatterns = [
    path("", research(surveys.overview), name="surveys"),
    path("new/", research(surveys.edit), name="new"),
    path("<int:pk>/", research(surveys.dashboard), name="survey"),
    path("<int:pk>/edit/", research(surveys.edit), name="edit"),
    path("<int:pk>/delete/", research(surveys.delete), name="delete"),
    path("<int:pk>/qr.svg", research(surveys.qr_code), name="qr"),
    path("<int:pk>/responses/", research(responses.overview), name="responses"),
    path("responses/<int:pk>/", research(responses.page), name="response"),
    path("files/", research(files.upload), name="files"),
    path("files/<int:pk>.<slug:suffix>", research(files.download), name="download"),
    path("harvest/", either(queue.harvest_now), name="harvest"),
    path("purposes/", review(queue.purposes), name="purposes"),
    path("purposes/<int:pk>/", review(queue.purpose), name="purpose"),
    path("words/", review(queue.words), name="words"),
    path("words/<int:pk>/", review(queue.word), name="word"),
]
