"""Between a struct and the row whose columns bear its field names."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from eyas.store.storage import Db

S = TypeVar("S", bound=Struct)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def casefolded(column: str) -> str:
    """In SQL. Only text beyond ASCII goes to Python, where each row waits for the interpreter's lock."""
    return f"iif(length({column}) = length(CAST({column} AS BLOB)), lower({column}), casefold({column}))"


class Table(Generic[S]):
    def __init__(self, name: str, shape: type[S], *, json: tuple[str, ...] = ()) -> None:
        fields = msgspec.structs.fields(shape)
        self._shape = shape
        self._names = [field.name for field in fields]
        self._json = json
        self._readers: dict[str, Any] = {field.name: bool for field in fields if field.type is bool}
        self._readers |= {f.name: msgspec.json.Decoder(f.type).decode for f in fields if f.name in json}
        self.columns = ", ".join(self._names)
        self._select = f"SELECT {self.columns} FROM {name} "
        self._insert = f"INSERT INTO {name} ({self.columns}) VALUES ({', '.join('?' * len(fields))})"
        self._name = name

    def insert(self, db: Db, record: S) -> None:
        db.execute(self._insert, self._values(record, self._names))

    def put(self, db: Db, record: S) -> None:
        db.execute(self._insert.replace("INSERT", "INSERT OR REPLACE", 1), self._values(record, self._names))

    def mirror(self, db: Db, old: Mapping[str, S], new: Mapping[str, S]) -> None:
        """Make rows that were `old`, by id, into `new`."""
        db.executemany(f"DELETE FROM {self._name} WHERE id = ?", [(gone,) for gone in old.keys() - new.keys()])
        for record_id, record in new.items():
            if record is not old.get(record_id):
                self.put(db, record)

    def update(self, db: Db, record: S, names: Sequence[str], condition: str = "1") -> None:
        """Set the named columns of the row with the record's id."""
        sql = f"UPDATE {self._name} SET {' = ?, '.join(names)} = ? WHERE id = ? AND {condition}"
        db.execute(sql, self._values(record, [*names, "id"]))

    def select(self, db: Db, clause: str, parameters: Sequence[object] = ()) -> list[S]:
        return [self.from_row(row) for row in db.execute(self._select + clause, parameters).fetchall()]

    def first(self, db: Db, clause: str, parameters: Sequence[object] = ()) -> S | None:
        return next(iter(self.select(db, clause + " LIMIT 1", parameters)), None)

    def from_row(self, row: Sequence[Any]) -> S:
        values = dict(zip(self._names, row, strict=True))
        for name, read in self._readers.items():
            if values[name] is not None:
                values[name] = read(values[name])
        return self._shape(**values)

    def _values(self, record: S, names: Sequence[str]) -> list[object]:
        values = [(name, getattr(record, name)) for name in names]
        return [to_json(value) if name in self._json and value is not None else value for name, value in values]
