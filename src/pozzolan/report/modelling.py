"""The sentences of the methods paragraph that say how the model was built, and how the winner was chosen."""

from collections.abc import Iterator

from pozzolan.data.schema import Role
from pozzolan.figures.labels import family_name
from pozzolan.models.blend import LIMITED_WEIGHT
from pozzolan.models.families import FAMILIES
from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.gaussian_process.water import CLEAR_GAIN
from pozzolan.models.knowledge import Knowledge
from pozzolan.models.knowledge.prior import shipped_priors
from pozzolan.models.model import Model
from pozzolan.models.training import gains_with_age
from pozzolan.search.selection import LEAD_NEEDED, LEAD_NEEDED_TO_BLEND, Selection, are_default
from pozzolan.wording import counted, listed


def about_model(model: Model, selection: Selection) -> Iterator[str]:
    """The transforms, the prior and the constraints of the members that are served."""
    wrappings = [model.members[name].wrapping for name in model.weights]
    terms = [term for each in wrappings for term in each.features.terms]
    if any(term.under for term in terms):
        yield "The learners also saw ratios of the ingredients."
    is_engineered = wrappings[0].features.engineered
    if is_engineered and model.schema.age is not None:
        yield "The age entered as its logarithm."
    if (scale := wrappings[0].scale) and scale.root:
        yield "The square root of the target was fitted, and predictions were squared."
    if any(each.trend for each in wrappings):
        yield "Ensembles of trees learned the residuals of a linear trend."
    if model.process:
        yield from _about_process(model.process)
    families = [FAMILIES[selection.candidates[name].family] for name in model.weights]
    if is_engineered and all(each.monotone_in_age for each in families) and model.schema.age is not None:
        if gains_with_age(model.data):
            yield "Strength was constrained not to fall with age."
        elif model.schema.target.is_strength:
            yield "Strength was free to fall with age, since the table shows concretes that weaken."
    has_water = model.schema.positions(Role.WATER, Role.WATER_BINDER)
    if model.process and model.process.space.knowledge and has_water:
        yield (
            "At the tested mixes, the process was constrained not to gain strength from more water alone, "
            f"unless the data showed a gain of over {CLEAR_GAIN} standard errors."
        )
    boosted = [each.label for each in families if each.monotone_in_water and each.sizes]
    if boosted and has_water and selection.keeps_water_rule:
        yield f"The trees of {listed(boosted)} had monotone constraints on water."


def about_choice(selection: Selection) -> Iterator[str]:
    """The rules by which the winner was picked from two or more candidates."""
    if len(selection.candidates) < 2:
        return
    yield (
        "Each family's best trial competed with a weighted mean of them, whose weights were fitted to "
        "out-of-fold predictions by least squares and shrunk towards preset ones."
    )
    families = {name: FAMILIES[each.family] for name, each in selection.candidates.items()}
    favourite = max(families, key=lambda name: families[name].prior_weight)
    if selection.keeps_water_rule and are_default(families):
        yield (
            "The Gaussian process was served alone unless that mean lowered its cross-validated error by "
            f"{LEAD_NEEDED_TO_BLEND - 1:.0%}."
        )
    elif any(each.prior_weight < families[favourite].prior_weight for each in families.values()):
        blend = f", and the mean by {LEAD_NEEDED_TO_BLEND - 1:.0%}" if selection.keeps_water_rule else ""
        yield (
            f"The {family_name(favourite)} was preferred: another family had to lower its cross-validated "
            f"error by {LEAD_NEEDED - 1:.0%}{blend}."
        )
    if selection.keeps_water_rule and not all(each.monotone_in_water for each in families.values()):
        yield f"Families with no constraint on water had at most {LIMITED_WEIGHT:.0%} of that mean."


def _about_process(process: GaussianProcess) -> Iterator[str]:
    yield (
        f"The Gaussian process was the mean of {counted(len(process.views), 'fit', 'fits')} with Matérn and "
        f"linear kernels, on {counted(len(process.X), 'row', 'rows')}."
    )
    if len(process.space.sources) > 1:
        yield f"Each of {len(process.space.sources)} sources had an effect of its own."
    if process.space.knowledge:
        yield from _about_prior(process.space.knowledge)


def _about_prior(knowledge: Knowledge) -> Iterator[str]:
    credits = shipped_priors().credits
    fitted = [credits.get(name, name) for name in knowledge.tables]
    yield (
        f"Its prior had {len(knowledge.names)} coefficients of log strength, for w/b, the additions, the "
        "other proportions and age. Their starting values were set by a language model's judgement of "
        "textbook rules" + (f", and updated on public tables: {'; '.join(fitted)}." if fitted else ".")
    )
    if left_out := [name for name in credits if name not in knowledge.tables]:
        yield f"Left out of that update, for having mixes in common with the data: {listed(left_out)}."
