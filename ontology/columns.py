"""What the ontology's columns may hold: lengths, choices and formats."""

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from ontology.records import Judgement, Kind, Origin, WordStatus

MAX_TEXT = 300
MAX_URI = 500
KINDS = {Kind.TASK.value: _("task"), Kind.CONCEPT.value: _("concept")}
ORIGINS = {
    Origin.MODEL.value: _("model-written"),
    Origin.EXPERT.value: _("expert"),
    Origin.IMPORTED.value: _("imported"),
    Origin.QUESTIONNAIRE.value: _("questionnaire"),
}
JUDGEMENTS = {
    Judgement.UNJUDGED.value: _("unjudged"),
    Judgement.MAKES_SENSE.value: _("makes sense"),
    Judgement.DOES_NOT.value: _("does not make sense"),
}
WORD_STATUSES = {
    WordStatus.COUNTED.value: _("counted"),
    WordStatus.APPROVED.value: _("approved"),
    WordStatus.BLOCKED.value: _("blocked"),
}
language_tag = RegexValidator(
    r"^[a-zA-Z]{2,8}(-[a-zA-Z0-9]{1,8})*\Z", _("Enter a language code such as en, ja or pt-BR.")
)
absolute_uri = RegexValidator(
    r"^[a-zA-Z][a-zA-Z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]+\Z", _("Enter a URI such as https://example.org/soup.")
)
