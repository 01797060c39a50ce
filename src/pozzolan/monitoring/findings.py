"""What monitoring found, as `pozzolan monitor --json` prints it. Strengths are in the model's own unit."""

from pozzolan.record import Record


class DesignFinding(Record):
    """One design over the results that the shift was measured on, or over the latest if there is none.

    `cement` is the change that would about restore it.
    """

    name: str
    results: int
    expected: float
    shift: float
    shift_percent: float
    margin_percent: float
    shifted: bool
    cement: float | None


class Waiting(Record):
    """A batch that has only its early result so far."""

    cast: str | None
    row: int
    design: str
    early_age: float
    early: float
    expected: float
    forecast: float
    lower: float
    upper: float


class PastAlarm(Record):
    """An alarm that has lapsed. Its three moments are dates, or rows if the log has no dates."""

    direction: str
    since: str
    raised: str
    lapsed: str


class Check(Record):
    """One of the things that are watched. `value` is over the latest results, and `usual` is what is due."""

    name: str
    value: float | None
    usual: float | None
    text: str
    is_notable: bool = False
    alarm: bool = False


class Findings(Record):
    """`shift` is measured less expected at `age`: since the date `since`, or lately if strength holds.

    `results` counts the batches that are new to the model, and `early_results` those still waiting.
    """

    alarm: bool
    verdict: str
    shift: float = 0
    shift_percent: float = 0
    shift_interval: tuple[float, float] | None = None
    since: str | None = None
    since_row: int | None = None
    unit: str | None
    age: float
    results: int = 0
    early_results: int = 0
    seen_rows: int
    first: str | None = None
    last: str | None = None
    cement: float | None = None
    cement_unit: str | None = None
    checks: tuple[Check, ...] = ()
    designs: tuple[DesignFinding, ...] = ()
    forecasts: tuple[Waiting, ...] = ()
    past_alarms: tuple[PastAlarm, ...] = ()
    model: str | None = None
    run_id: str | None = None
    report: str | None = None

    @property
    def metrics(self) -> dict[str, float]:
        named = self.model_dump(
            include={"alarm", "shift", "shift_percent", "results", "early_results", "cement"}
        )
        named |= {check.name: check.value for check in self.checks}
        return {name: float(value) for name, value in named.items() if value is not None}
