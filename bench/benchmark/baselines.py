"""What a user would run instead of Varve. The scripts are in sql/."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .database import Database
from .figure import expect

TUNING = "--command=SET work_mem = '256MB'; SET maintenance_work_mem = '256MB'"


@dataclass(frozen=True)
class Baseline:
    database: Database
    name: str

    def first(self, file: Path) -> float:
        return self._timed("first", file)

    def next(self, file: Path) -> float:
        return self._timed("next", file)

    def expect_versions(self, wanted: int) -> None:
        expect(f"the {self.name}'s versions", self.database.number("SELECT count(*) FROM baseline.history"), wanted)

    def _timed(self, step: str, file: Path) -> float:
        script = f"{self.name}_{step}"
        return self.database.timed(lambda: self.database.script(script, "--single-transaction", TUNING, source=file))


@contextmanager
def baseline(database: Database, name: str) -> Iterator[Baseline]:
    database.sql("CREATE SCHEMA baseline")
    yield Baseline(database, name)
    database.sql("DROP SCHEMA baseline CASCADE")
