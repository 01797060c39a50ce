"""The findings in a few plain sentences."""

from pozzolan.data.schema import Target
from pozzolan.monitoring.findings import Findings
from pozzolan.wording import listed


def reach_verdict(found: Findings, target: Target, is_general: bool) -> str:
    subject = "strength" if target.is_strength else repr(target.name)
    size = (
        f"{abs(found.shift):.{3 if abs(found.shift) > 100 else 2}g}"
        if abs(found.shift) < 995
        else f"{found.shift:.0f}".lstrip("-")
    )
    amount = f"{abs(found.shift_percent):.1f}% ({size} {found.unit or ''}".strip() + ")"
    others = [check.text for check in found.checks if check.alarm]
    if found.since_row is None:
        side = "below" if found.shift < 0 else "above"
        level = f"{subject} has lately been {amount} {side} what was expected, which is no clear shift."
        return (
            " ".join(["Alarm:", *others, level[0].upper() + level[1:]])
            if others
            else f"The model holds: {level}"
        )
    names = listed(design.name for design in found.designs if design.shifted)
    where = "across the designs" if is_general else f"in {names}"
    since = found.since or f"row {found.since_row}"
    verdict = (
        f"Alarm: {subject} has {'fallen' if found.shift < 0 else 'risen'} by {amount} since {since}, {where}."
    )
    if found.cement is not None:
        change = "more" if found.cement > 0 else "less"
        verdict += f" About {abs(found.cement):.0f} {found.cement_unit} {change} cement would restore it."
    return " ".join(
        [verdict, *(check.text for check in found.checks if check.alarm and check.name == "scatter")]
    )
