"""Would retrying everything help, or make things worse?"""

from dataclasses import replace

import polars as pl
import streamlit as st

from faultsift.dashboard.address import choose
from faultsift.dashboard.listings import listing
from faultsift.dashboard.text import count, heading, moment
from faultsift.dashboard.visit import Visit
from faultsift.reports.overview import start_of_newest
from faultsift.reports.retries import audit_retries, stacked_retries

SEARCHED_FOR_STACKS = 1_000_000

_FIGURES = {
    "helped": "Helped",
    "worsened": "Worsened",
    "unchanged": "Unchanged",
    "unclassified": "Unclassified, not scored",
    "wasted_calls": "Retries that cannot succeed",
}


def draw(visit: Visit) -> None:
    heading("If every fault were retried", "Scored against the causes that the faults really had.")
    attempts = int(choose("attempts", {number: f"{number} attempts" for number in "359"}))
    audit = audit_retries(visit.home, visit.selection, attempts)
    if not audit["faults"]:
        st.caption("No faults in this period. Choose a longer one, or clear the filters.")
        return
    for column, name in zip(st.columns(len(_FIGURES), border=True), _FIGURES, strict=True):
        column.metric(_FIGURES[name], f"{audit[name]:,}")
    heading(f"These faults need {count(audit['responses_needed'], 'different response')}")
    listing("causes", pl.DataFrame(audit["causes"]), "None has a class yet.", visible=12)

    heading("Wrappers", "One exception type that hides several causes.")
    wrappers = [
        at | {"causes": ", ".join(map("{cause} {faults}".format_map, at["causes"]))}
        for at in audit["wrappers"]
    ]
    listing("wrappers", pl.DataFrame(wrappers), "None found.")
    _draw_stacks(visit)


def _draw_stacks(visit: Visit) -> None:
    heading("Stacked retries", "Services that each retry the same request multiply its calls.")
    selection, service = visit.selection, None
    if selection.services and len(selection.services) == 1:  # its stacks involve other services
        (service,) = selection.services
        selection = replace(selection, services=visit.reach.services)
    if since := start_of_newest(visit.home, SEARCHED_FOR_STACKS, selection):
        selection = replace(selection, since=since)
        st.caption(f"Among the faults since {moment(since)}. `faultsift retries` searches all.")
    stacks = [
        at | {"layers": " x ".join(map("{service} {attempts}".format_map, at["layers"]))}
        for at in stacked_retries(visit.home, selection, service)
    ]
    listing("stacks", pl.DataFrame(stacks), "None found.")
