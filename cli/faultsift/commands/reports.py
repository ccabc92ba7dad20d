"""`faultsift why` and `slo`."""

from datetime import UTC, datetime, timedelta

from faultsift.commands.options import DEFAULT_HOME, AsJson, Flag, HomePath
from faultsift.commands.output import plain, print_facts, print_json, print_table
from faultsift.lake.selection import Selection
from faultsift.model.clock import utc_now
from faultsift.reports.overview import newest_fault_time
from faultsift.reports.slos import SLO_PERIOD, measure
from faultsift.reports.why import explain
from faultsift.sift.conceal import MAX_CLOCK_LEAD
from faultsift.store.home import Home


def why(event_id: str, /, *, as_json: AsJson = False, home: HomePath = DEFAULT_HOME) -> None:
    """Explain a fault's class, decision, verdict and incident.

    Args:
        event_id: The fault's `id` as it was sent, or its `event_id` in the lake.
    """
    answer = explain(Home(home), event_id)
    if as_json:
        print_json(answer)
        return
    fault, count = answer["fault"], answer["faults_with_this_id"]
    shared = f" (the newest of {count} with this id)" if count > 1 else ""
    root_cause = ": ".join(filter(None, [fault["root_type"], fault["root_message"]]))
    print_facts(
        [
            ("Fault", fault["event_id"] + shared),
            ("From", f"{fault['service']}, at {fault['time']:%Y-%m-%d %H:%M:%S} UTC"),
            ("Message", fault["message"]),
            ("Root cause", root_cause if root_cause not in ("", fault["message"]) else None),
            ("Class", answer["class"]),
            ("Decision", answer["decision"]),
            ("Next", answer["next_action"]),
            ("Verdict", answer["verdict"]),
            ("Incident", answer["incident"]),
        ]
    )


def slo(
    *,
    until: datetime | None = None,
    check: Flag = False,
    as_json: AsJson = False,
    home: HomePath = DEFAULT_HOME,
) -> int:
    """Show the service level objectives over the last 30 days.

    Args:
        until: End the 30 days at this date or time (UTC), not now.
        check: Exit with 1 when a target is missed.
    """
    opened, now = Home(home), utc_now()
    end = until.replace(tzinfo=until.tzinfo or UTC) if until else now
    period = Selection(end - SLO_PERIOD, end if until else end + MAX_CLOCK_LEAD)
    readings = measure(opened, period, now)
    if as_json:
        print_json({reading.slo.name: reading.as_dict() for reading in readings})
    else:
        print_table(
            ["SLO", "Value", "Target", "", "Samples"],
            [
                (at.slo.title, at.text, at.target_text, "MISSED" * at.is_missed, at.samples)
                for at in readings
            ],
        )
        for at in readings:
            if each := [
                f"{name} {at.slo.spell(value)}" for name, value in at.by_service.items() if value
            ]:
                print(plain(f"{at.slo.title}: {', '.join(each)}"))
            for remark, services in at.services.items():
                print(f"{at.slo.title}, {remark.replace('_', ' ')}: {plain(services)}")
        if (newest := newest_fault_time(opened)) and newest < end - SLO_PERIOD:
            day_after = (newest + timedelta(days=1)).date()
            print(f"\nAll faults are older than 30 days. To measure them: --until {day_after}")
    return int(check and any(reading.is_missed for reading in readings))
