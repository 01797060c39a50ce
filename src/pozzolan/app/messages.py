"""The product's messages in the page's words. They are written for a terminal, and name its options."""

import re

# What the page has in the place of each option.
CONTROLS = {
    "absorption": "“Absorption”",
    "age": "“Age”",
    "air": "“Air”",
    "batch": "“Trial batch”",
    "bound": "“Limits”",
    "budget": "“Seconds to search”",
    "candidates": "“Candidates”",
    "column": "“Read as”",
    "count": "“How many mixes”",
    "current": "“The mix in use today”",
    "date": "“Date of casting”",
    "dates": "“Dates”",
    "decimal": "“Decimal mark”",
    "deviation": "“Plant's deviation”",
    "exposure": "an exposure class",
    "families": "“Families”",
    "folds": "“Folds”",
    "ignore": "“Leave out”",
    "input": "“An input”",
    "k-value": "“k-values”",
    "materials": "“Your own constants”",
    "mix": "“The name of the mix”",
    "moisture": "“Moisture”",
    "name": "“Name of the model”",
    "price": "“Prices”",
    "repeats": "“Repeats”",
    "require": "“Other properties”",
    "role": "“Read as”",
    "sheet": "“Sheet”",
    "source": "“Source”",
    "specimen": "“Strengths are of”",
    "strength": "“Strength”",
    "target": "“To predict”",
    "test-size": "“Share held out”",
    "tests": "“From how many tests”",
    "unit": "“Unit”",
    "untested": "“Rows with no result”",
    "with": "“A table to borrow from”",
}
# Where the option is a verb, or has its values after it.
PHRASES = {
    r"Name (.*) with --target": r"Mark \1 as --target",
    r" --target names another\.": "",
    r"--ignore it": "mark it --ignore",
    r"--fix them": "limit them",
    r"--fix, --bound": "--bound",
    r"--fix the": "limit the",
    r"(to|that could) be the --target": "to predict",
    r"again with --input": "again with it as --input",
    r"Name the decimal mark with .*": "Choose the “Decimal mark”.",
    r"--dates day-first or --dates month-first": "choose under “Dates”.",
    r"Add --specimen cube or --specimen cylinder": "Choose under --specimen",
    r"add --untested \w+": "say so under --untested",
    r'--column "HEADER=.*" names one': "Say which column it is, under --column",
    r", as in --role .*": " under --role.",
    r",? or [^.,]*in (its|the) recipe[^.]*": "",
    r",? with its plot: http\S+": " in MLflow.",
    r"then run the same command again": "then try again",
    r"Add (?=--(price|batch)\b)": "Fill in ",
    r"(for want of a|with its|give the|its own) (?=--(role|unit|age)\b)": r"\1 \2 under ",
    r"(?<=[a-z]) (COL\b(=[\w/]+)?|LITRES|FILE)": "",
    r"^This mix, row 1, column '(.*?)':": r"\1:",
    r"^In (the options|--[\w-]+): ": "",
    # The bounds of a setting, as its validator words them.
    r"'(?:[^']*\.)?([a-z_]+)(?:\.\d+)?': Input should be": r"--\1 should be",
    r"(--[a-z]+)_": r"\1-",
    r"be greater than or equal to": "be at least",
    r"be less than or equal to": "be at most",
    r"be a valid integer[^.]*": "be a whole number",
}
_OWN_WORDS = r"(?<!\w)'[^']*'(?!\w)"  # a header or a name, in quotes, is left as it is
_OPTION = r"(?<![\w-])--([a-z][a-z-]*)"
_FOR_A_TERMINAL = re.compile(rf"{_OPTION}|`(pozzolan|dvc) ")
_NOT_FOR_A_PAGE = re.compile("^In the options|same command|^Logged |in the recipe|^This mix, row")


def plainly(text: object) -> str:
    """Options become the page's controls. A sentence is left out if it needs what the page does not have."""
    words = str(text)
    if not _FOR_A_TERMINAL.search(words) and not _NOT_FOR_A_PAGE.search(words):
        return words
    for phrase, plain in PHRASES.items():
        words = re.sub(phrase, plain, words)
    words = re.sub(f"{_OWN_WORDS}|{_OPTION}", lambda found: CONTROLS.get(found[1], found[0]), words)
    sentences = re.split(r"(?<=[.?]) (?=[A-Z“'`]|--)", words)
    kept = (each for each in sentences if not _FOR_A_TERMINAL.search(re.sub(_OWN_WORDS, "", each)))
    return " ".join(kept) or re.sub(_OPTION, r"\1", words)
