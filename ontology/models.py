"""The ontology's tables.

Saving or deleting a row logs the change and keeps Term.name in step (see revisions.py). Bulk queries send no
signals, so call revisions.publish after them. Add edges to either hierarchy through hierarchy.py.
"""

from typing import Any, ClassVar, Self
from uuid import uuid4

from django.conf import settings
from django.core.validators import URLValidator
from django.db import connection, models
from django.db.models import F, Q
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from ontology.columns import (
    JUDGEMENTS,
    KINDS,
    MAX_TEXT,
    MAX_URI,
    ORIGINS,
    WORD_STATUSES,
    absolute_uri,
    language_tag,
)
from ontology.editing import models as _history  # noqa: F401 - registers its tables
from ontology.labels import choose_label, fold, tidy
from ontology.records import NAMESPACE, Judgement, Kind, Origin, WordStatus
from ontology.revision_models import Change, Revision  # noqa: F401 - registers them


def new_uri() -> str:
    return f"{NAMESPACE}{uuid4()}"


def label_key(text: str) -> str:
    # Folding can lengthen a text, as from ß to ss.
    return fold(text)[:MAX_TEXT]


def _origin() -> Any:
    return models.CharField(_("origin"), max_length=16, choices=ORIGINS, default=Origin.EXPERT.value)


def _language() -> Any:
    return models.CharField(_("language"), max_length=35, default="en", validators=[language_tag])


class TermQuerySet(models.QuerySet):
    def live(self) -> Self:
        return self.filter(retired=False)

    def roots(self) -> Self:
        return self.filter(parent_edges=None)

    def labelled(self, text: str) -> Self:
        """Those with this label or synonym, in any language."""
        return self.filter(pk__in=Label.objects.filter(folded=label_key(text)).values("term"))

    def search(self, start: str) -> Self:
        """Those with a label or synonym that starts so, found through the index."""
        key = label_key(start)
        labels = Label.objects.filter(folded__startswith=key)
        if connection.vendor == "sqlite":
            # SQLite's LIKE uses no index; PostgreSQL's does, and its ranges depend on the locale.
            labels = labels.filter(folded__range=(key, key + "\U0010ffff"))
        return self.filter(pk__in=labels.values("term"))


class Term(models.Model):
    """A task or a domain concept. Use Task and Concept, which each see one kind."""

    KIND: ClassVar[str] = ""

    kind = models.CharField(max_length=8, choices=KINDS, editable=False)
    uri = models.CharField(
        _("URI"), max_length=MAX_URI, unique=True, default=new_uri, validators=[absolute_uri]
    )
    # The label in the default language, for sorting and for lists that should not join the labels.
    name = models.CharField(_("name"), max_length=MAX_TEXT, editable=False)
    retired = models.BooleanField(_("retired"), default=False)
    origin = _origin()
    parents = models.ManyToManyField(
        "self",
        through="Broader",
        through_fields=("child", "parent"),
        symmetrical=False,
        related_name="children",
    )

    objects = TermQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["name"], name="term_by_name"),
            models.Index(fields=["kind"], name="term_by_kind"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.kind = self.kind or self.KIND
        super().save(*args, **kwargs)

    def label(self, language: str | None = None) -> str:
        """The label for a reader, by default of the current page. Prefetch `labels` for a list."""
        default = settings.LANGUAGE_CODE
        return choose_label(self.labels.all(), language or get_language() or default, default) or self.name


class _OneKind(models.Manager):
    def get_queryset(self) -> Any:
        terms = super().get_queryset()
        # Nearly all terms are concepts. Asked for them by kind, SQLite would choose the wrong index.
        return terms.filter(kind=Kind.TASK) if self.model is Task else terms.exclude(kind=Kind.TASK)


OneKindManager = _OneKind.from_queryset(TermQuerySet)


class Task(Term):
    KIND = Kind.TASK.value
    objects = OneKindManager()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name = _("task")
        verbose_name_plural = _("tasks")


class Concept(Term):
    KIND = Kind.CONCEPT.value
    objects = OneKindManager()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name = _("concept")
        verbose_name_plural = _("concepts")


class Label(models.Model):
    """A term's preferred label in a language, or a synonym."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="labels")
    text = models.CharField(_("text"), max_length=MAX_TEXT)
    language = _language()
    preferred = models.BooleanField(_("preferred"), default=False)
    folded = models.CharField(max_length=MAX_TEXT, db_index=True, editable=False)

    class Meta:
        verbose_name = _("label")
        verbose_name_plural = _("labels")
        constraints = [
            models.UniqueConstraint(fields=["term", "language", "text"], name="label_once"),
            models.UniqueConstraint(
                fields=["term", "language"],
                condition=Q(preferred=True),
                name="one_preferred_label_per_language",
                violation_error_message=_("There is already a preferred label in this language."),
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.text, self.language, self.folded = tidy(self.text), self.language.lower(), label_key(self.text)
        super().save(*args, **kwargs)


class Broader(models.Model):
    child = models.ForeignKey(Term, models.CASCADE, related_name="parent_edges")
    parent = models.ForeignKey(Term, models.CASCADE, related_name="child_edges")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["child", "parent"], name="parent_once"),
            models.CheckConstraint(condition=~Q(child=F("parent")), name="not_its_own_parent"),
        ]

    def __str__(self) -> str:
        return f"{self.child} → {self.parent}"


class Segment(models.Model):
    """A preference segment. It is called by its root concept's label, and retires with that concept."""

    slug = models.SlugField(_("slug"), max_length=100, unique=True, allow_unicode=True)
    root = models.OneToOneField(
        Concept, models.PROTECT, related_name="segment", verbose_name=_("root concept")
    )
    position = models.PositiveIntegerField(_("position"), default=0)

    class Meta:
        ordering = ["position", "slug"]
        verbose_name = _("segment")
        verbose_name_plural = _("segments")

    def __str__(self) -> str:
        return self.root.name


class ActionQuerySet(models.QuerySet):
    def sensible(self) -> Self:
        """Those that travellers and the matcher may use."""
        return self.filter(
            judgement=Judgement.MAKES_SENSE, retired=False, task__retired=False, concept__retired=False
        )


class Action(models.Model):
    """A task done to a concept. On a segment's root it is a cell of the grid; a missing cell is unjudged."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="task_actions", verbose_name=_("task"))
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="actions", verbose_name=_("concept"))
    judgement = models.CharField(
        _("judgement"), max_length=8, choices=JUDGEMENTS, default=Judgement.UNJUDGED.value
    )
    # A name, not a user, so that it survives an export and the end of an account.
    judged_by = models.CharField(_("judged by"), max_length=150, blank=True)
    judged_at = models.DateTimeField(_("judged at"), null=True, blank=True)
    retired = models.BooleanField(_("retired"), default=False)
    origin = _origin()
    achieved_by = models.ManyToManyField(
        "self",
        through="AchievedBy",
        through_fields=("parent", "child"),
        symmetrical=False,
        related_name="achieves",
    )

    objects = ActionQuerySet.as_manager()

    class Meta:
        verbose_name = _("action")
        verbose_name_plural = _("actions")
        constraints = [models.UniqueConstraint(fields=["task", "concept"], name="action_once")]

    def __str__(self) -> str:
        return f"{self.task} + {self.concept}"


class AchievedBy(models.Model):
    """The parent is achieved by the child."""

    child = models.ForeignKey(Action, models.CASCADE, related_name="parent_edges")
    parent = models.ForeignKey(Action, models.CASCADE, related_name="child_edges")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["child", "parent"], name="achieved_once"),
            models.CheckConstraint(condition=~Q(child=F("parent")), name="not_achieved_by_itself"),
        ]

    def __str__(self) -> str:
        return f"{self.child} → {self.parent}"


class Link(models.Model):
    action = models.ForeignKey(Action, models.CASCADE, related_name="links")
    url = models.URLField(_("URL"), max_length=MAX_URI, validators=[URLValidator(schemes=["http", "https"])])
    title = models.CharField(_("title"), max_length=MAX_TEXT, blank=True)

    class Meta:
        verbose_name = _("link")
        verbose_name_plural = _("links")
        constraints = [models.UniqueConstraint(fields=["action", "url"], name="link_once")]

    def __str__(self) -> str:
        return self.title or self.url


class PlaceTarget(models.Model):
    """The places that a concept or an action leads to: a kind, perhaps only those with a feature's word."""

    concept = models.ForeignKey(Concept, models.CASCADE, null=True, blank=True, related_name="targets")
    action = models.ForeignKey(Action, models.CASCADE, null=True, blank=True, related_name="targets")
    kind = models.SlugField(_("kind of place"), db_index=False, allow_unicode=True)
    feature = models.CharField(_("feature"), max_length=100, blank=True)
    word = models.CharField(_("word"), max_length=100, blank=True)

    class Meta:
        verbose_name = _("place target")
        verbose_name_plural = _("place targets")
        constraints = [
            models.CheckConstraint(
                condition=Q(concept=None, action__isnull=False) | Q(concept__isnull=False, action=None),
                name="target_has_one_owner",
            ),
            models.CheckConstraint(
                condition=Q(feature="", word="") | (~Q(feature="") & ~Q(word="")),
                name="feature_comes_with_word",
                violation_error_message=_("Give both a feature and a word, or neither."),
            ),
            models.UniqueConstraint(
                fields=["concept", "kind", "feature", "word"], name="concept_target_once"
            ),
            models.UniqueConstraint(fields=["action", "kind", "feature", "word"], name="action_target_once"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.feature}={self.word}" if self.feature else self.kind


class Word(models.Model):
    """A word of a segment, in folded form. It counts unless it is blocked."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="words", verbose_name=_("segment"))
    text = models.CharField(_("word"), max_length=100, db_index=True)
    language = _language()
    status = models.CharField(
        _("status"), max_length=8, choices=WORD_STATUSES, default=WordStatus.COUNTED.value
    )
    support = models.PositiveIntegerField(_("support"), default=0, help_text=_("Respondents who gave it."))
    origin = _origin()

    class Meta:
        verbose_name = _("word")
        verbose_name_plural = _("words")
        constraints = [models.UniqueConstraint(fields=["segment", "language", "text"], name="word_once")]

    def __str__(self) -> str:
        return self.text

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.clean()
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.text, self.language = fold(self.text), self.language.lower()
