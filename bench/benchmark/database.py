"""One PostgreSQL database, through psql."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from .programs import run, seconds

SCRIPTS = Path(__file__).resolve().parents[1] / "sql"


@dataclass(frozen=True)
class Database:
    port: int
    name: str
    user: str
    password: str

    @staticmethod
    def at(url: str) -> "Database":
        parts = urlsplit(url)
        return Database(parts.port or 5432, parts.path[1:], parts.username or "", parts.password or "")

    @property
    def jdbc_url(self) -> str:
        return f"jdbc:postgresql://127.0.0.1:{self.port}/{self.name}"

    def sql(self, *statements: str) -> str:
        return self._psql(*(f"--command={statement}" for statement in statements))

    def number(self, query: str) -> int:
        return int(self.sql(query))

    def script(self, name: str, *options: str, source: Path = Path(os.devnull)) -> str:
        return self._psql(*options, f"--file={SCRIPTS / name}.sql", source=source)

    def export(self, query: str, form: str, file: Path) -> None:
        self._psql(f"--output={file}", f"--command=COPY ({query}) TO STDOUT ({form})")

    def timed(self, action: Callable[[], object]) -> float:
        """Starts from a checkpoint, so that no work pays for writing out the work before it."""
        self.sql("CHECKPOINT")
        return seconds(action)

    @contextmanager
    def sibling(self, name: str) -> Iterator["Database"]:
        """An empty database on the same server."""
        self.sql(f"CREATE DATABASE {name}")
        yield Database(self.port, name, self.user, self.password)
        self.sql(
            f"""SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots
                WHERE database = '{name}' AND active""",
            f"DROP DATABASE {name} WITH (FORCE)",
        )

    def _psql(self, *options: str, source: Path = Path(os.devnull)) -> str:
        address = f"postgresql://{self.user}@127.0.0.1:{self.port}/{self.name}?client_encoding=UTF8"
        words = ["psql", "-XAtq", "--set=ON_ERROR_STOP=1", *options, address]
        return run(words, {"PGPASSWORD": self.password}, source).strip()
