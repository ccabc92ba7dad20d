"""How a service handles a class of fault. It is checked and documented, and steers no decision."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from faultsift.model.documents import AnyCase, Duration, OneOrMany, Section

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Severity = AnyCase[Literal["warning", "error", "critical", "fatal"]]


class BreakerRule(Section):
    failures: Count  # in a row, before it opens
    open_for: Duration | None = None


class Retry(Section):
    attempts: Count | None = None  # the first call included
    backoff: AnyCase[Literal["fixed", "linear", "exponential"]] | None = None
    first_delay: Duration | None = None
    longest_delay: Duration | None = None
    jitter: bool | None = None
    timeout: Duration | None = None  # of one attempt
    budget: Duration | None = None  # of them all
    breaker: BreakerRule | None = None


class Compensation(Section):
    action: Text
    idempotent: bool | None = None
    timeout: Duration | None = None
    owner: Text | None = None


class Crossing(Section):
    """What a fault becomes at one boundary, and what is taken out of it there."""

    boundary: Text
    becomes: Text
    strip: OneOrMany[Text] = ()


class Logging(Section):
    level: AnyCase[Literal["debug", "info", "warning", "error", "critical", "fatal"]] | None = None
    fields: OneOrMany[Text] = ()
    alert: OneOrMany[Text] = ()  # whom the service itself alerts

    @property
    def alerts_someone(self) -> bool:
        return any(whom.lower() not in ("none", "no", "nobody", "off") for whom in self.alert)
