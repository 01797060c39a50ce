"""The findings in a few plain sentences."""

from pozzolan.data.schema import Target
from pozzolan.monitoring.findings import Findings
from pozzolan.wording import listed


def reach_verdict(found: Findings, target: Target, is_general: bool) -> str:
    subject = "strength" if target.is_strength else repr(target.name)
    size = abs(found.shift)
    in_unit = f"{size:.{0 if size >= 20 else 1 if size >= 0.5 else 2}f} {found.unit or ''}".strip()
    amount = f"{abs(found.shift_percent):.1f}% ({in_unit})"
    alarms = [check.text for check in found.checks if check.alarm]
    if found.since_row is None:
        level = (
            f"{subject} has lately been {amount} {'below' if found.shift < 0 else 'above'} what was expected"
        )
        if alarms:
            return f"Alarm, though {level}, which is no clear shift. {' '.join(alarms)}"
        notes = (check.text for check in found.checks if check.is_notable)
        return " ".join([f"No alarm: {level}, which is no clear shift.", *notes])
    change, since = "fallen" if found.shift < 0 else "risen", found.since or f"row {found.since_row}"
    names = listed(design.name for design in found.designs if design.shifted)
    where = "across the designs" if is_general else f"in {names}"
    sentences = [f"Alarm: {subject} has {change} by {amount} since {since}, {where}."]
    if found.cement is not None:
        more = "more" if found.cement > 0 else "less"
        sentences.append(f"About {abs(found.cement):.0f} {found.cement_unit} {more} cement would restore it.")
    return " ".join([*sentences, *alarms])
