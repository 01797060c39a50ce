"""Choosing an equation's terms and coefficients, from training rows alone."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from pozzolan.data.dataset import Dataset
from pozzolan.equations.candidates import candidate_factors, products, textbook_factors
from pozzolan.equations.form import CAPPED, Equation, Factor, Term, filled, significant, term_values
from pozzolan.equations.made_up import knowledge_of, made_up_rows
from pozzolan.equations.selection import Regression
from pozzolan.scoring.folds import FOLDS, deal, splits

MOST_TERMS = 12  # with the constant
MOST_ROWS = 2000  # a sample of this size settles twelve coefficients
PAIRED_FACTORS = 70  # the most promising are multiplied in pairs, which gives some 2,400 products
ROUNDING_ERROR = 0.002  # what rounding the coefficients may move a prediction, of the target's spread

# These were chosen on the tables of benchmarks/equation.py. The first three are weights, counted in mixes.
MADE_UP_WEIGHT = 5
PENALTY = 0.2
TEXTBOOK_PENALTY = 0.01
USUAL_NOISE = 0.15  # the share of variance that single factors leave. With less, those weights shrink.
FEW_MIXES = 10  # with so few, a close fit may be chance, so the knowledge keeps its weight
TERM_COST = 0.3  # a term has to lower the cross-validated error by this share, over the number of mixes
FIRST_FACTORS = 8
SMOOTHING = 1.5  # in terms: the cross-validated error jumps by chance from one size to the next


def fit_equation(data: Dataset, most_terms: int = MOST_TERMS) -> Equation:
    """Cross-validation over the mixes chooses the number of terms, and whether their sum is a logarithm."""
    usual = _usual_values(data)
    sample = data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:MOST_ROWS]))
    sample = replace(sample, X=filled(sample.X, usual))
    may_be_exponential = sample.y.min() >= 0 and sample.y.any()
    forms = [True] if knowledge_of(sample) else [False, True] if may_be_exponential else [False]
    errors = np.zeros((len(forms), most_terms))
    for fit, held in splits(deal(sample, FOLDS, seed=0)) if sample.mix_count > 2 else ():
        for row, exponential in zip(errors, forms, strict=True):
            for size, equation in enumerate(_by_size(sample.take(fit), usual, exponential, most_terms)):
                # Clipped, so that one wild extrapolation does not decide the size.
                predicted = equation.estimate(sample.X[held]).clip(sample.y.min(), sample.y.max())
                row[size] += np.sum((np.nan_to_num(predicted, nan=sample.y.mean()) - sample.y[held]) ** 2)
    errors = gaussian_filter1d(errors, SMOOTHING, mode="nearest")
    costs = np.sqrt(errors) * (1 + TERM_COST / sample.mix_count) ** np.arange(most_terms)
    form, size = np.unravel_index(costs.argmin(), costs.shape)
    chosen = _by_size(sample, usual, forms[form], most_terms)[size]
    return replace(_rounded(chosen, sample), seen=data.X)


def _by_size(data: Dataset, usual: np.ndarray, exponential: bool, most_terms: int) -> list[Equation]:
    """The best equation of at most one term, of at most two, and so on. All have the textbook's terms."""
    knowledge = knowledge_of(data)
    rows = data.join(made_up := made_up_rows(data, knowledge))
    textbook = textbook_factors(data.schema, rows.X)[: most_terms - 1] if knowledge else []
    factors = list(dict.fromkeys(textbook + candidate_factors(data.schema, data.X, rows.X)))
    start = range(len(textbook))
    fitted, promising = _first_fit(data, rows.X, factors, start, exponential)
    noise = np.var(data.y - fitted[: len(data)]) / (USUAL_NOISE * data.y.var() or 1)
    doubt = np.clip(max(noise, FEW_MIXES / data.mix_count if knowledge else 0), 1e-4, 1)

    terms: list[Term] = [*((factor,) for factor in factors), *products(promising)]
    penalties = np.array([_penalty(term) for term in terms])
    penalties[start] = TEXTBOOK_PENALTY
    sizes = [len(data), len(made_up)]
    weights, target = np.repeat(np.divide([data.mix_count, doubt * MADE_UP_WEIGHT], sizes), sizes), rows.y
    if exponential:  # a Gauss-Newton step, so that the error made least is the target's, not its logarithm's
        target = np.log(fitted) + rows.y / fitted - 1
        weights *= fitted**2 / np.average(fitted**2, weights=weights)
    regression = Regression(term_values(terms, rows.X), target, weights, doubt * penalties)
    equations = [
        Equation(
            schema=data.schema,
            terms=((), *(terms[i] for i in chosen)),
            coefficients=tuple(regression.coefficients(chosen)),
            exponential=exponential,
            usual=usual,
            seen=data.X,
            uses_knowledge=knowledge is not None,
        )
        for chosen in map(sorted, regression.subsets(start, most_terms - 1))
    ]
    return (equations[:1] * len(textbook) + equations + equations[-1:] * most_terms)[:most_terms]


def _first_fit(
    data: Dataset, X: np.ndarray, factors: list[Factor], start: range, exponential: bool
) -> tuple[np.ndarray, list[Factor]]:
    """What a few single factors predict for `X`, and the factors that are most worth multiplying."""
    terms: list[Term] = [(factor,) for factor in factors]
    weights, target = np.full(len(data), data.mix_count / len(data)), data.y
    if exponential:
        target = np.log(np.maximum(data.y, data.y.mean() / 100 or 1))  # a zero has no logarithm
        weights *= np.exp(target - target.mean())
    regression = Regression(
        term_values(terms, data.X), target, weights, np.full(len(terms), TEXTBOOK_PENALTY)
    )
    *_, chosen = regression.subsets(start, min(FIRST_FACTORS, data.mix_count // 2))
    fitted = regression.predict(term_values(terms, X), chosen)
    promising = [factors[i] for i in sorted(regression.ranked(chosen)[:PAIRED_FACTORS])]
    return np.exp(fitted.clip(target.min(), target.max())) if exponential else fitted, promising


def _penalty(term: Term) -> float:
    """Greater for a term that is harder to read: each further factor, and each cap, triples it."""
    return PENALTY * 3 ** (len(term) - 1 + sum(factor.shape == CAPPED for factor in term))


def _usual_values(data: Dataset) -> np.ndarray:
    """What a blank counts as: zero where the table meant that, or else the median. A category has none."""
    usual = np.zeros(len(data.schema.inputs))
    for i, (column, values) in enumerate(zip(data.schema.inputs, data.X.T, strict=True)):
        if column.categories:
            usual[i] = np.nan
        elif not column.blank_is_zero and not np.isnan(values).all():
            usual[i] = significant(np.nanmedian(values), 4)
    return usual


def _rounded(equation: Equation, data: Dataset) -> Equation:
    """With the fewest digits that leave the predictions as they were. These are printed, and tested."""
    exact = equation.estimate(data.X)
    for digits in range(3, 13):
        short = replace(equation, coefficients=tuple(significant(c, digits) for c in equation.coefficients))
        if np.sqrt(np.mean((short.estimate(data.X) - exact) ** 2)) <= ROUNDING_ERROR * data.y.std():
            break
    return short
