"""Between a struct and the row whose columns bear its field names."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from eyas.store.storage import Db

S = TypeVar("S", bound=Struct)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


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
