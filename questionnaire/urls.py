from django.urls import path

from questionnaire.views import questions, taking_part

app_name = "questionnaire"
urlpatterns = [
    path("", taking_part.start, name="start"),
    path("about/", questions.about, name="about"),
    path("topics/", questions.pick, name="pick"),
    path("topics/<int:segment_id>/", questions.topic, name="topic"),
    path("later/", taking_part.later, name="later"),
    path("resume/<slug:token>/", taking_part.resume, name="resume"),
    path("thanks/", taking_part.thanks, name="thanks"),
    path("withdraw/", taking_part.withdraw, name="withdraw"),
    path("withdrawn/", taking_part.withdrawn, name="withdrawn"),
]
