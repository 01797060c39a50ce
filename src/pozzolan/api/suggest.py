"""Proposing a laboratory's next round of mixes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from threadpoolctl import threadpool_limits

from pozzolan.campaign import tables
from pozzolan.campaign.aims import Aims
from pozzolan.campaign.goal import MAIN, Goal
from pozzolan.campaign.logbook import Logbook
from pozzolan.campaign.rounds import Round, next_round
from pozzolan.data.materials.given import ByName, given_materials
from pozzolan.data.reading import Table, from_frame, read_table
from pozzolan.data.reading.layout import OnlyHeadersError
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.batching import Batches
from pozzolan.settings import checked, given

Data: TypeAlias = pd.DataFrame | str | os.PathLike


@dataclass(frozen=True, eq=False)
class Suggestion:
    """`mixes` has the sheet's own columns, and then each mix's forecast, `chance` and `why`.

    `outlook` says what the round is likely to gain, and `worthwhile` whether that is enough to cast it.
    """

    mixes: pd.DataFrame
    worthwhile: bool
    outlook: str
    notes: tuple[str, ...]
    round: Round

    @property
    def rows(self) -> pd.DataFrame:
        """The mixes in the sheet's own columns alone, to add to it and fill in."""
        return tables.own_rows(self.round).set_axis(self.mixes.index)

    def batch_sheet(self, litres: float) -> str:
        """A page of HTML for each mix, with what to weigh out."""
        return tables.printable(self.round, litres, [*self.round.aims.notes, *self.round.notes])


def suggest(
    tested: Data,
    candidates: Data | None = None,
    *,
    target: str | Sequence[str] | None = None,
    learn: bool = False,
    materials: str | os.PathLike | None = None,
    prices: ByName | None = None,
    k_values: ByName | None = None,
    moisture: ByName | None = None,
    absorption: ByName | None = None,
    data: Mapping[str, Any] | None = None,
    **options: Any,
) -> Suggestion:
    """The mixes to cast next: some of the `candidates`, under their own index, or else new ones.

    `options` are the fields of `Goal`, such as `count`, `seed`, `strength`, `require`, `minimize` and
    `limits`. Without `minimize` or `maximize`, the target is made greatest, unless the aim is only to
    `learn`. `data` has keys of a recipe's section of that name, such as `ignore` and `units`.
    """
    goal = checked(Goal, given(options))
    goal.check_use(k_values, moisture or absorption)
    spec = checked(DataSpec, {**(data or {}), "files": ()})
    targets = [target] if isinstance(target, str) else list(target or ())
    if learn and goal.objective:
        raise PozzolanError("A round is either to learn, or to minimize or maximize something.")
    if _is_same_file(tested, candidates):
        candidates, goal = None, goal.replace(untested="candidates")
    table, listed = read_sheets(tested, candidates, spec, targets)
    book = Logbook.read(table, listed, spec, targets, goal)
    if not (learn or goal.objective):
        goal = goal.replace(maximize=MAIN)
    constants = given_materials(
        book.schema, materials, price=prices, k_value=k_values, moisture=moisture, absorption=absorption
    )
    aims = Aims.of(book, goal, constants)
    with threadpool_limits(1):  # the matrices are too small to share out
        found = next_round(aims)

    mixes = tables.proposals(found)
    if goal.batch:
        mixes = mixes.assign(**Batches.of(aims.parts, found.mixes.X, goal.batch).columns())
    if book.has_list:
        labels = [
            *_index(tested, table, book.sheet.cells.index[: book.listed_from]),
            *_index(candidates, listed),
        ]
        mixes.index = pd.Index([labels[row] for row in book.rows[found.mixes.numbers]])
    few = [f"Only {len(mixes)} distinct mixes are left to propose."] * (len(mixes) < goal.count)
    return Suggestion(mixes, *tables.outlook(found), (*few, *book.notes, *aims.notes, *found.notes), found)


def read_sheets(
    tested: Data, candidates: Data | None, spec: DataSpec, targets: Sequence[str] = ()
) -> tuple[Table, Table | None]:
    """The laboratory's sheet, which may have no rows yet, and the list of candidates."""
    table = _read(tested, "the sheet", spec, next(iter(targets), None))
    listed = None if candidates is None else _read(candidates, "the candidates", spec.replace(sheet=None))
    if listed and not len(listed.values.index):
        raise PozzolanError(f"There are no rows in {listed.name}.")
    if listed and table.values.columns.empty:
        table = from_frame(pd.DataFrame(columns=[*dict.fromkeys([*listed.values, *targets])], dtype=float))
    return table, listed


def _read(data: Data, name: str, spec: DataSpec, target: str | None = None) -> Table:
    if isinstance(data, pd.DataFrame):
        return from_frame(data if len(data) else data.astype(float), name, spec.decimal)
    try:
        return read_table(Path(data), spec.sheet, spec.decimal, target)
    except OnlyHeadersError as empty:
        return from_frame(pd.DataFrame(columns=empty.headers, dtype=float), empty.name)


def _is_same_file(first: Data, second: Data | None) -> bool:
    paths = [Path(each).resolve() for each in (first, second) if isinstance(each, str | os.PathLike)]
    return len(paths) == 2 and paths[0] == paths[1]


def _index(data: Data | None, table: Table | None, origins: pd.Index | None = None) -> list[Any]:
    """What the user calls each row: a frame's own label, or a file's row number."""
    if table is None:
        return []
    lines = table.values.index if origins is None else [int(each.rsplit(":", 1)[1]) for each in origins]
    return [data.index[line - 1] for line in lines] if isinstance(data, pd.DataFrame) else list(lines)
