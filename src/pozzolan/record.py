"""Plain data that is checked when it is made, never changes, and is stored as JSON."""

from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

Array = Annotated[
    np.ndarray, PlainValidator(np.asarray), PlainSerializer(np.ndarray.tolist, return_type=list)
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants", defer_build=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())
