"""Showing how far an import has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

# Where there is no terminal to redraw, a line for so many objects.
LOG_EVERY = 100_000


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives a function to call with a step, how much of it is done, and its total if that is known."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bars = Progress(
        *columns, TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal
    )
    steps: dict[str, TaskID] = {}
    logged: dict[str, int] = {}

    def show(step: str, done: int, total: int | None) -> None:
        if step not in steps:
            steps[step] = bars.add_task(step, total=total)
        bars.update(steps[step], completed=done, total=total)
        if not console.is_terminal and done >= logged.get(step, 0) + LOG_EVERY:
            logged[step] = done
            console.print(f"{step}: {done:,}", markup=False)

    with bars:
        yield show
