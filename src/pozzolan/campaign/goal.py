"""What a laboratory asks of its next round."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pozzolan.mixdesign.request import Limits, Request

MAIN = "strength"  # names the main property, at the goal's age


class Goal(Request):
    """The least or greatest value of something, among mixes that meet `strength` and `require`.

    With neither `minimize` nor `maximize`, the goal is to teach the model. `untested` says what the sheet's
    rows with no result are.
    """

    require: Limits = ()
    minimize: str | None = None
    maximize: str | None = None
    untested: Literal["waiting", "candidates"] | None = None
    count: Annotated[int, Field(ge=1, le=50)] = 4

    @property
    def objective(self) -> str | None:
        return self.minimize or self.maximize

    @property
    def has_requirements(self) -> bool:
        return bool(self.strength or self.require or self.exposure)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        """Unlike a design, a round may have no strength to meet, and an age all the same."""
        if self.minimize and self.maximize:
            raise ValueError("Give --minimize or --maximize, and put the other aim as a --require")
        if (self.specified and not self.strength) or (len(self.age) > 1 and not self.strength):
            raise ValueError("Give the strength to be met, with --strength")
        if self.strength:
            super()._is_whole()  # type: ignore[operator]
        return self
