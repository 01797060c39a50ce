"""Too few mixes for a search: the Gaussian process is fitted as it is, around general knowledge."""

from dataclasses import replace

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES, MIXES_FOR_A_SEARCH
from pozzolan.models.families.gaussian_process import GAUSSIAN_PROCESS
from pozzolan.models.knowledge_alone import knowledge_applies
from pozzolan.recipe.sections import Search
from pozzolan.scoring.folds import BY_MIX, Splitting

UNSEARCHED = replace(GAUSSIAN_PROCESS, efforts=({"views": 2},))  # as measured in docs/validation.md


def skips_search(data: Dataset, splitting: Splitting, search: Search) -> bool:
    """From ten mixes up, a user who names other families gets the search that they ask for."""
    if splitting != BY_MIX or data.mix_count >= MIXES_FOR_A_SEARCH or not search.engineered:
        return False
    return (data.mix_count < MIN_MIXES or not other_families(search)) and knowledge_applies(data)


def other_families(search: Search) -> list[str]:
    return [*(name for name in search.families if name != UNSEARCHED.name), *search.pareto]
