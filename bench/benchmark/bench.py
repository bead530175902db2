"""What the parts share: the options, the data files, and one `varve up` with default settings."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from .programs import Daemon
from .varve import Varve
from .workload import Workload

T = TypeVar("T")


class Bench:
    def __init__(self, folder: Path, command: Path, rows: int, rounds: int, pandas: Path | None) -> None:
        self.folder = folder
        self.command = command
        self.rows = rows
        self.rounds = rounds
        self.pandas = pandas
        self.data = folder / "data"
        self.server: Daemon | None = None

    def varve(self) -> Varve:
        """Starts it at the first call, and again after a part has failed."""
        if self.server is None:
            ports = ["--port", 0, "--kafka-port", 0, "--db-port", 0]
            self.server = Daemon([self.command, "up", "--data", self.data, *ports], self.folder / "varve.log", {})
            self.server.wait_until((self.data / "connection.json").exists)
            varve = Varve.found_in(self.data, self.command)
            varve.database.script("workload")
            varve.run("jobs")  # an installation's first command prepares the later ones
        return Varve.found_in(self.data, self.command)

    def workload(self, times: int = 1) -> Workload:
        return Workload(self.varve().database, self.folder, self.rows * times, batch=self.rows // 100)

    def repeat(self, one_round: Callable[[], T]) -> list[T]:
        """The first round warms both sides up, and does not count."""
        return [one_round() for _ in range(1 + self.rounds)][1:]

    def discard_server(self) -> None:
        if self.server is not None:
            self.server.stop()
            self.server = None
            shutil.rmtree(self.data, ignore_errors=True)
