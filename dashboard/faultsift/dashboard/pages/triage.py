"""Which rule should I add next?"""

from datetime import timedelta

import polars as pl
import streamlit as st

from faultsift.dashboard.address import choose, go
from faultsift.dashboard.forms import done, offer
from faultsift.dashboard.listings import listing
from faultsift.dashboard.pages import policy, retries, suggestion
from faultsift.dashboard.text import count, heading
from faultsift.dashboard.visit import Visit
from faultsift.lake.selection import EVERYTHING, Selection
from faultsift.learn import triage
from faultsift.learn.choices import load_choices
from faultsift.learn.suggestion import Suggestion
from faultsift.model.clock import utc_now
from faultsift.reports.overview import start_of_newest

MIN_FAULTS_IN_A_PATTERN = 2
QUICK_TO_CLUSTER = 500_000  # faults
BRIEFLY = timedelta(seconds=30)


def draw(visit: Visit) -> None:
    views = {"suggestions": "Suggestions", "policy": "Policy history", "retries": "Retry audit"}
    {"suggestions": _draw_suggestions, "policy": policy.draw, "retries": retries.draw}[
        choose("view", views)
    ](visit)


def _draw_suggestions(visit: Visit) -> None:
    with st.spinner("Looking for patterns"):
        found = _suggestions(visit)
    chosen = next((at for at in found if at.id == st.query_params.get("suggestion")), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            heading(
                f"{count(len(found), 'pattern')} without a class" if found else "Nothing to triage",
                "The largest first; `<*>` is a part that varies. A rule holds for all time and "
                "every tenant, so only the service filter applies.",
            )
        if visit.may("edit_policy"):
            offer("Undo a choice", _restore, type="tertiary")
    rows = [at.model_dump(exclude={"rule"}) | {"services": ", ".join(at.services)} for at in found]
    listing(
        "suggestions",
        pl.DataFrame(rows, infer_schema_length=None),
        "No unclassified pattern repeats. New ones appear here as faults arrive.",
        clicks={"id": lambda row: go("triage", suggestion=row["id"])},
        columns="id template faults trend services cause owner",
        visible=6,
    )
    if found:
        suggestion.draw(visit, chosen or found[0], found)


def _suggestions(visit: Visit) -> list[Suggestion]:
    if visit.reach == EVERYTHING:
        # `faultsift run` renews them in the background, which spares a large lake the wait.
        is_large = start_of_newest(visit.home, QUICK_TO_CLUSTER)
        max_age = 2 * visit.settings.suggest_every if is_large else BRIEFLY
        found = triage.suggestions(visit.home, visit.now, max_age=max_age)
    else:
        found = _within(visit.reach, visit)
    asked = visit.asked.services
    return [
        at
        for at in found
        if at.faults >= MIN_FAULTS_IN_A_PATTERN and (not asked or {*asked} & {*at.services})
    ]


@st.cache_data(ttl=BRIEFLY, max_entries=50, show_spinner=False)
def _within(reach: Selection, _visit: Visit) -> list[Suggestion]:
    return triage.suggestions(_visit.home, _visit.now, reach)


def _restore(visit: Visit) -> None:
    with visit.home.store.read() as connection:
        choices = load_choices(connection)
    made = {
        name: "rejected" if choice.rejected else "merged" if choice.merged_into else "edited"
        for name, choice in choices.items()
        if any(vars(choice).values())
    }
    if not made:
        st.write("No suggestion has been rejected, merged or edited.")
        return
    name = st.selectbox("Suggestion", made, format_func=lambda name: f"{name}, {made[name]}")
    if st.button("Confirm", type="primary"):
        triage.restore(visit.home, visit.actor, name, utc_now())
        done(f"{name} is suggested again.")
