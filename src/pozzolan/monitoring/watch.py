"""From a model and a plant's log to findings. Nothing is remembered between runs, so nothing counts twice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import norm

from pozzolan.data.columns.dates import as_iso
from pozzolan.models.model import Model
from pozzolan.models.waiting import forecast_waiting
from pozzolan.monitoring.cement import cement_to_restore
from pozzolan.monitoring.checks import check_predictions, check_scatter
from pozzolan.monitoring.cusum import Chart, Residuals, draw_chart
from pozzolan.monitoring.expectation import Expectation, expect
from pozzolan.monitoring.findings import DesignFinding, Findings, PastAlarm, Waiting
from pozzolan.monitoring.log import Log
from pozzolan.monitoring.names import name_designs
from pozzolan.monitoring.scatter import Scatter
from pozzolan.monitoring.shift import Shift, estimate, find_shift
from pozzolan.monitoring.verdict import reach_verdict

MARGIN = norm.ppf(0.975)
MOST_FORECASTS = 200
MOST_PAST_ALARMS = 20


@dataclass(frozen=True, eq=False)
class Watch:
    """A result is one batch: its test at the age that counts, or until then its latest early one."""

    model: Model
    log: Log

    @cached_property
    def judged(self) -> np.ndarray:
        """The test that is each result."""
        return self.log.tests.judging(self.log.history.age)

    @cached_property
    def dates(self) -> np.ndarray | None:
        return None if self.log.tests.dates is None else self.log.tests.dates[self.judged]

    @cached_property
    def is_early(self) -> np.ndarray:
        return self.log.tests.ages[self.judged] < self.log.history.age

    @cached_property
    def residuals(self) -> Residuals:
        tests, expected, scatter = self.log.tests.take(self.judged), self._expected, self._scatter
        spreads = scatter.of(expected.logs, tests.ages, tests.counts)
        parts = expected.doubt, expected.series, expected.designs, scatter.freedom, scatter.wander
        return Residuals(tests.logs - expected.logs, spreads, *parts)

    @cached_property
    def chart(self) -> Chart:
        return draw_chart(self.residuals)

    @cached_property
    def shift(self) -> Shift:
        return find_shift(self.chart, self.residuals)

    @cached_property
    def strengths(self) -> np.ndarray:
        """What each result's batch was expected to reach at the age that counts."""
        logs = self._expected.logs.copy()
        if (other := self.log.tests.ages[self.judged] != self.log.history.age).any():
            tests = self.log.tests.take(self.judged[other]).at_age(
                self.log.history.schema, self.log.history.age
            )
            logs[other] = expect(self.model, self.log.history, self._scatter, tests).logs
        return np.exp(logs)

    def findings(self) -> Findings:
        log, target = self.log, self.model.schema.target
        found = Findings(
            alarm=False, verdict="", unit=target.unit, age=log.history.age, seen_rows=log.seen_rows
        )
        if not len(log.tests):
            return found.replace(verdict="The log has no result that the model was not trained on.")
        shift, (size, error) = self.shift, self.shift.size
        strength = float(self.strengths[shift.results].mean())
        cement = self._cement(shift.results, size)
        checks = (check_scatter(self.chart, self.residuals), *check_predictions(self.model, log, self.judged))
        found = found.replace(
            alarm=shift.since is not None or any(check.alarm for check in checks),
            shift=strength * float(np.expm1(size)),
            shift_percent=100 * float(np.expm1(size)),
            shift_interval=tuple(
                (strength * np.expm1([size - MARGIN * error, size + MARGIN * error])).tolist()
            ),
            since=None if shift.since is None else self._date(shift.since),
            since_row=None if shift.since is None else self._row(shift.since),
            results=len(self.judged),
            early_results=int(self.is_early.sum()),
            first=self._date(0),
            last=self._date(-1),
            cement=cement and cement[0],
            cement_unit=cement and cement[1],
            checks=checks,
            designs=self._designs(),
            forecasts=self._forecasts(),
            past_alarms=self._past_alarms(),
        )
        return found.replace(verdict=reach_verdict(found, target, shift.is_general))

    @cached_property
    def _scatter(self) -> Scatter:
        return Scatter.measure(self.log.history)

    @cached_property
    def _expected(self) -> Expectation:
        return expect(self.model, self.log.history, self._scatter, self.log.tests.take(self.judged))

    @cached_property
    def _names(self) -> dict[int, str]:
        return name_designs(self.log, self.judged, self.residuals.designs)

    def _date(self, result: int) -> str | None:
        return None if self.dates is None else as_iso(self.dates[result])

    def _row(self, result: int) -> int:
        return int(self.log.table.values.index[self.log.rows[self.judged[result]]])

    def _cement(self, results: np.ndarray, size: float) -> tuple[float, str | None] | None:
        if self.shift.since is None:
            return None
        found = cement_to_restore(self.log.history, self.log.tests.X[self.judged[results]], size)
        return found and (float(found[1].mean()), found[0].unit)

    def _designs(self) -> tuple[DesignFinding, ...]:
        shift, designs, found = self.shift, self.residuals.designs, []
        results = np.arange(shift.results.min(), len(designs))
        for design in np.unique(designs[results]).tolist():
            own = results[designs[results] == design]
            (size, error), strength = estimate(self.chart, own), self.strengths[own].mean()
            # A design's own few results are a worse guide to its cement than those of all that shifted.
            cement = self._cement(own, shift.size.value) if design in shift.designs else None
            found.append(
                DesignFinding(
                    name=self._names[design],
                    results=len(own),
                    expected=strength,
                    shift=strength * np.expm1(size),
                    shift_percent=100 * np.expm1(size),
                    margin_percent=100 * MARGIN * error,
                    shifted=design in shift.designs,
                    cement=cement and cement[0],
                )
            )
        return tuple(sorted(found, key=lambda each: (not each.shifted, -each.results, each.name)))

    def _forecasts(self) -> tuple[Waiting, ...]:
        results, history, shift = (
            np.flatnonzero(self.is_early)[-MOST_FORECASTS:],
            self.log.history,
            self.shift,
        )
        if not len(results):
            return ()
        tests, designs = self.log.tests.take(self.judged[results]), self.residuals.designs[results]
        is_shifted = shift.is_general | np.isin(designs, shift.designs)
        moved = 0 if shift.since is None else shift.size.value * (is_shifted & (results >= shift.since))
        early = np.exp(tests.logs)
        found = forecast_waiting(self.model, history, tests.X, early, tests.dates, tests.batches, moved)
        return tuple(
            Waiting(
                cast=self._date(results[i]),
                row=self._row(results[i]),
                design=self._names[designs[i]],
                early_age=tests.ages[i],
                early=early[i],
                expected=self.strengths[results[i]],
                forecast=forecast,
                lower=lower,
                upper=upper,
            )
            for i, forecast, lower, upper in zip(*found, strict=True)
        )

    def _past_alarms(self) -> tuple[PastAlarm, ...]:
        def when(result: int) -> str:
            return self._date(result) or f"row {self._row(result)}"

        return tuple(
            PastAlarm(
                direction="fall" if sign < 0 else "rise",
                since=when(start),
                raised=when(raised),
                lapsed=when(end),
            )
            for sign, start, raised, end in self.chart.plant.episodes[-MOST_PAST_ALARMS:]
            if end is not None and (self.shift.since is None or raised < self.shift.since)
        )
