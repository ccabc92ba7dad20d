"""Keeps a small home as this release writes it: `python -m tests.releases.record`.

Run it once for a release that changes the store or the lake. Never change a home that is kept.
"""

import json
import shutil
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from faultsift.lake.views import VIEWS
from tests.support.product import ROOT, Product, eventually

TRACE = """com.shop.PostingException: posting failed
\tat com.shop.Ledger.post(Ledger.java:41)
Caused by: java.net.ConnectException: Connection refused: 10.0.0.7:8443
\tat com.shop.Client.call(Client.java:12)"""
LOGGED = [
    *map(json.loads, (ROOT / "data/faults.jsonl").read_text().splitlines()),
    {
        "time": "2025-03-04T10:00:00Z",
        "service": "orders",
        "message": "failed",
        "stack_trace": TRACE,
    },
    {"time": "2025-03-04T10:01:00Z", "service": "mail", "tenant": "north", "shift": 3}
    | {"business_id": "ann@example.org", "message": "mailbox ann@example.org is closed"},
    *(
        {"time": f"2025-03-05T08:00:{second // 2:02}Z", "service": "till", "status_code": 503}
        for second in range(110)
    ),
    {"message": "of no service"},
]
LIVE = {"id": "live-1", "service": "orders", "status_code": 503, "payload": "order 17"}
SETTINGS = "controls: {orders: {type: command, stop: [echo], start: [echo]}}"


def rows_of(faultsift, view):
    return json.loads(json.dumps(faultsift.rows(f"FROM {view} ORDER BY ALL"), default=str))


def use(faultsift):
    faultsift.env["LOGNAME"] = "operator"
    faultsift.write("home/settings.yaml", SETTINGS)
    shutil.copy(ROOT / "data/policy.yaml", faultsift.folder)
    faultsift("policy", "apply", "policy.yaml")
    faultsift("ingest", faultsift.write("faults.jsonl", LOGGED).name, status=1)
    suggestion, *_ = faultsift.json("suggest")
    faultsift("suggest", "accept", suggestion["id"], "--cause", "configuration")

    server = faultsift.run()
    server.post(LIVE)
    server.post({"service": "till", "message": "Drawer is jammed"})
    eventually(lambda: faultsift.value("SELECT count(ticketed_at) FROM incidents") == 2)
    faultsift("services", "stop", "orders", "--reason", "migration")
    server.stop()
    faultsift("incidents", "split", "f-2")
    faultsift("incidents", "resolve", "INC-3", "--reason", "index rebuilt")
    faultsift("silence", "add", "--service", "mail", "--for", "2h")
    faultsift("lake", "compact")


def main():
    kept = Path(__file__).with_name(version("faultsift"))
    kept.mkdir()
    with TemporaryDirectory() as folder, closing(Product(Path(folder))) as faultsift:
        use(faultsift)
        faultsift("lake", "backup", kept / "home")
        shutil.copy(faultsift.folder / "faults.jsonl", kept)
        views = {view: rows_of(faultsift, view) for view in VIEWS if view != "faults_today"}
    (kept / "views.json").write_text(json.dumps(views, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
