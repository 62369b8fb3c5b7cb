"""Carrying out the one operation that a page's POST asks for."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Model
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from ontology.editing.journal import recording
from ontology.editing.models import Edit
from ontology.records import OntologyError

# By the name that a form sends as `do`: its class, and the function that takes the journal, the page's
# subject and the form's fields. The function may give a URL to go to.
Operations = Mapping[str, tuple[type[Form], Callable[..., Any]]]


def announce(request: HttpRequest, edit: Edit) -> None:
    """Say what was done; the tag gives the message its Undo button."""
    if edit.pk:
        messages.success(request, edit.summary, extra_tags=str(edit.pk) if edit.revertible else "")
    else:
        messages.info(request, _("It was so already; nothing changed."))


def operate(
    request: HttpRequest,
    template: str,
    operations: Operations,
    subject: Model | None,
    context: Callable[[dict[str, Any]], dict[str, Any]],
) -> HttpResponse:
    """Show a page, or do what it posts. A refused form comes back with what was typed, on up-to-date data."""
    forms = {name: form(auto_id=f"{name}-%s") for name, (form, _function) in operations.items()}
    refused = None
    if request.method == "POST":
        if (name := request.POST.get("do", "")) not in operations:
            raise BadRequest
        form_class, function = operations[name]
        refused = forms[name] = form_class(request.POST, auto_id=f"{name}-%s")
        try:
            with recording(request.user.get_username()) as journal:
                if refused.is_valid():
                    target = function(journal, *_again(subject), **refused.cleaned_data)
        except OntologyError as error:
            refused.add_error(None, str(error))
        if not refused.errors:
            announce(request, journal.edit)
            return redirect(target if isinstance(target, str) else request.get_full_path())
    return render(request, template, context(forms) | {"forms": forms, "refused": refused})


def _again(subject: Any) -> list[Any]:
    """The subject as it is now that nobody else can edit, in a copy that a refusal may spoil."""
    if subject is None:
        return []
    if found := list(type(subject).objects.filter(pk=subject.pk)):
        return found
    raise OntologyError(_("This has just been removed."))
