"""A job's progress in the terminal, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.filesize import decimal
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from relatedness.core.storage.progress import Report


class SpeedColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        speed, unit = int(task.speed or 0), task.fields["unit"]
        if not (speed and unit):
            return Text("")
        return Text(
            f"{decimal(speed)}/s" if unit == "bytes" else f"{speed:,} {unit}/s", "progress.data.speed"
        )


@contextmanager
def progress_bar() -> Iterator[Report]:
    """One live bar for the current stage, beneath a line for each earlier one. A log gets only the lines."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), SpeedColumn()
    bar = Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=5,
        disable=not console.is_terminal,
    )
    current = ""

    def report(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        nonlocal current
        if stage != current:
            for task in bar.tasks:
                bar.remove_task(task.id)
                if console.is_terminal:
                    console.print(f"✓ {task.description} ({task.elapsed or 0:.1f} s)")
            if not console.is_terminal:
                console.print(Text(_printable(stage)), soft_wrap=True)
            current = stage
            bar.add_task(_printable(stage), total=total or None, unit=unit)
        bar.update(bar.task_ids[0], completed=done, total=total or None)

    with bar:
        yield report


def _printable(stage: str) -> str:
    """A stage may hold a file's name."""
    return "".join(character if character.isprintable() else " " for character in stage)
