"""Finding the task or concept that a table means by a name."""

import re
from collections import defaultdict

from django.utils.translation import gettext as _

from ontology.labels import fold
from ontology.records import LabelRecord, OntologyError, TermRecord, uri_for

URI = re.compile(r"(https?://|urn:)\S+")


class Names:
    """The terms of one kind. Those that the file itself lists come before those that are stored."""

    def __init__(self, kind: str, stored: list[TermRecord]) -> None:
        self.kind = kind
        self.stored = {term.uri: term for term in stored}
        self.listed: set[str] = set()
        self.in_file: dict[str, set[str]] = defaultdict(set)
        self.preferred: dict[str, set[str]] = defaultdict(set)
        self.synonyms: dict[str, set[str]] = defaultdict(set)
        for term in stored:
            for label in term.labels:
                (self.preferred if label.preferred else self.synonyms)[fold(label.text)].add(term.uri)

    def add(self, term: TermRecord, name: str = "") -> None:
        self.listed.add(term.uri)
        for text in [name, *(label.text for label in term.labels if label.preferred)]:
            self.in_file[fold(text)].add(term.uri)

    def _one(self, name: str, uris: set[str]) -> str | None:
        if len(uris) > 1:
            uris = {uri for uri in uris if uri not in self.stored or not self.stored[uri].retired} or uris
        if len(uris) > 1:
            message = _("“%(name)s” could mean %(uris)s. Write the URI of the one you mean.")
            raise OntologyError(message % {"name": name, "uris": " / ".join(sorted(uris)[:5])})
        return next(iter(uris), None)

    def called(self, name: str) -> str | None:
        """The term with this URI or preferred label."""
        if name in self.listed or name in self.stored:
            return name
        key = fold(name)
        return self._one(name, self.in_file.get(key) or self.preferred.get(key) or set())

    def meant(self, name: str) -> str | None:
        """The term that a reference means, which may go by a synonym."""
        found = self.called(name) or self._one(name, self.synonyms.get(fold(name), set()))
        if not found and URI.fullmatch(name):
            raise OntologyError(_("Nothing has the URI %s.") % name)
        return found

    def new(self, name: str, language: str) -> TermRecord:
        """A term under a URI of its own, even where a renamed one still has the URI that this name gives."""
        stem = uri = uri_for(self.kind, name)[:400]
        number = 1
        while uri in self.stored or uri in self.listed:
            number += 1
            uri = f"{stem}-{number}"
        return TermRecord(uri, [LabelRecord(name, language, True)])
