"""What a person may read. Every read on their behalf goes through `within_reach`."""

from collections.abc import Sequence
from dataclasses import replace

from faultsift.lake.selection import Selection
from faultsift.model.actor import Actor


def within_reach(actor: Actor, selection: Selection) -> Selection:
    """The part of the selection that the actor may see, which can be nothing."""
    return replace(
        selection,
        services=_allowed(selection.services, actor.services),
        tenants=_allowed(selection.tenants, actor.tenants),
    )


def _allowed(asked: Sequence[str] | None, own: Sequence[str] | None) -> Sequence[str] | None:
    if own is None:
        return asked
    return own if asked is None else tuple(name for name in asked if name in own)
