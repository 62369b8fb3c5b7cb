"""Starting and stopping a study. Every worker sees it in a row that it reads on each tap anyway."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.catalogue.models import Revision
from recommender.studies.models import Study

FEWEST_ARMS = 2


def draft(study_id: int) -> Study:
    """Locked until the transaction ends, so that it cannot start while its arms are being edited."""
    study = Study.objects.select_for_update().get(pk=study_id)
    if study.started_at:
        raise ValidationError(_("This study has started, so its arms are fixed. Make a new study."))
    return study


@transaction.atomic
def start(study_id: int) -> None:
    study = draft(study_id)
    if study.arms.count() < FEWEST_ARMS:
        raise ValidationError(_("A study needs at least two arms."))
    if not Revision.objects.filter(study=0).update(study=study.pk):
        raise ValidationError(_("Another study is running. Stop it first."))
    study.started_at = timezone.now()
    study.save()


@transaction.atomic
def stop(study_id: int) -> None:
    """For good. Searches under way keep their arm."""
    if Revision.objects.filter(study=study_id).update(study=0):
        Study.objects.filter(pk=study_id).update(ended_at=timezone.now())
