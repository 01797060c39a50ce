"""A whole request in words, so that a table or a sheet that is kept still says what it answers."""

from collections.abc import Iterator

from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.request import Span


def statement(problem: DesignProblem) -> str:
    return "; ".join(_clauses(problem))


def _clauses(problem: DesignProblem) -> Iterator[str]:
    request, parts, target = problem.request, problem.space.ingredients, problem.model.schema.target
    unit = f" {target.unit}" if target.unit else ""
    for each in problem.strengths:
        average = f", and a mean of {each.average:.5g}{unit}" if each.average > 0 else ""
        yield f"{target.name}{each.when}: a 5% fractile of {each.lower:.5g}{unit}{average}"
    if request.specified:
        record = (
            f", with a deviation of {request.deviation:g} from {request.tests} tests"
            if request.deviation
            else ""
        )
        specified = max(zip(request.age or [0], request.strength, strict=True))[1]
        yield f"ACI 301 for f'c = {specified:g}{unit}{record}"
    if request.exposure:
        yield f"EN 206 exposure {', '.join(name.upper() for name in request.exposure)}"
    if request.specimen:
        yield f"measured on {request.specimen}s"
    yield from problem.limits_in_words
    for name, limit in (("w/b", request.water_binder), ("replacement (%)", request.replacement)):
        if limit is not None:
            yield f"{name} {Span.of(name, limit)}"
    yield from (f"{side.name} {side.wanted}" for side in problem.sides)
    yield f"air {problem.space.air:g}%"
    given = (
        {"k_value": "k-values", "price": "prices per kg"} if request.exposure else {"price": "prices per kg"}
    )
    if request.batch:
        yield f"a batch of {request.batch:g} litres"
        given |= {"moisture": "moisture (%)", "absorption": "absorption (%)"}
    for field, title in given.items():
        values = ((each.column.name, getattr(each.material, field)) for each in parts.each)
        if listed := ", ".join(f"{name} {value:g}" for name, value in values if value is not None):
            yield f"{title}: {listed}"
    if own := [each for each in parts.each if each.has_own_constants]:
        constants = (f"{e.column.name} {e.material.co2}, {e.material.specific_gravity}" for e in own)
        yield f"own carbon factor and specific gravity: {' and '.join(constants)}"
    if problem.current is not None:
        yield f"compared with {parts.in_words(problem.current[0], ', ')}"
    yield f"seed {request.seed}"
    if problem.source:
        yield f"using {problem.source}"
