"""What the commands that import have in common: how they end when they cannot finish."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import BaseCommand, CommandError

from recommender.importers.formats.records import BadInput
from recommender.operations.models import UnfinishedImport
from recommender.operations.standing import unfinished_imports


@contextmanager
def importing(command: BaseCommand, names: Iterable[object], *, dry_run: bool) -> Iterator[None]:
    """A killed process can report nothing, so a row says that the import is unfinished until it is not."""
    # Folders differ between machines, and the rest of a URL may hold a key.
    files = (Path(str(name).partition("?")[0]).name.rpartition("@")[2] for name in names)
    line = " ".join([command.__module__.rpartition(".")[2], *files])[:200]
    for earlier in unfinished_imports():
        advice = "This run finishes it." if earlier.pk == line and not dry_run else earlier.ADVICE
        command.stderr.write(
            f"`{earlier}` began at {earlier.began_at:%Y-%m-%d %H:%M} UTC and has not finished. {advice}"
        )
    mine = UnfinishedImport.objects.filter(pk=line)
    first = not dry_run and mine.get_or_create(pk=line)[1]
    try:
        yield
    except BadInput as error:
        if first:
            mine.delete()
        raise CommandError(f"{error} Nothing was changed.") from error
    except KeyboardInterrupt:
        raise CommandError("Interrupted. Run the same command again to finish.", returncode=130) from None
    if not dry_run:
        mine.delete()
