"""Progress bars, on standard error and only in a terminal."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from kg2text.io.launcher import rank_and_world_size


def progress_bar() -> Progress:
    console = Console(stderr=True)
    rank, _ = rank_and_world_size()
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    return Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not (console.is_terminal and rank == 0),
    )
