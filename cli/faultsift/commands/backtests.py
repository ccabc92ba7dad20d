"""Prints a backtest."""

from faultsift.commands.output import print_table
from faultsift.learn.backtest import Backtest, spell_total

MAX_LISTED_SWITCHES = 20


def print_backtest(result: Backtest) -> None:
    if not result.faults:
        print("There are no faults to replay. Ingest some, or give a longer --since.")
        return
    if not result.has_changes:
        print(f"No change for {result.faults:,} faults.")
        return
    print(
        f"Of {result.faults:,} faults, {result.switched_class:,} switch class "
        f"and {result.switched_decision:,} switch decision.\n"
    )
    print_table(
        ["", "Today", "Proposed"],
        [(name.replace("_", " "), *map(spell_total, pair)) for name, pair in result.totals.items()],
    )
    rows = [
        (
            at["faults"],
            at["service"],
            _switch(at["class_before"], at["class_after"]),
            _switch(at["decision_before"], at["decision_after"]),
            at["template"],
        )
        for at in result.switches.head(MAX_LISTED_SWITCHES).iter_rows(named=True)
    ]
    if rows:
        print()
        print_table(["Faults", "Service", "Class", "Decision", "Pattern"], rows)
    if more := result.switches.height - len(rows):
        print(f"{more:,} more kinds. --json gives all.")


def _switch(before: str | None, after: str | None) -> str:
    return " -> ".join(dict.fromkeys(name or "unclassified" for name in (before, after)))
