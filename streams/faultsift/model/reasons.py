"""A stored `reason` says why a fault got its decision, and then what to do next."""

_NEXT = " Next: "


def join_reason(why: str, next_action: str) -> str:
    return why + _NEXT + next_action


def split_reason(reason: str | None) -> tuple[str, str]:
    why, _, next_action = (reason or "").partition(_NEXT)
    return why, next_action
