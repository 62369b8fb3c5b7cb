"""Studies belong to operators, and to the researchers who run surveys."""

from functools import partial
from typing import Any

from ontology.admin.access import guarded

LOOK = ("recommender.view_study", "questionnaire.view_survey")
CHANGE = ("recommender.change_study", "questionnaire.change_survey")

guard = partial(guarded, look=LOOK, change=CHANGE, refusal="admin/studies/forbidden.html")


def may_look(user: Any) -> bool:
    return any(map(user.has_perm, (*LOOK, *CHANGE)))
