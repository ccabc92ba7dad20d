"""Finds the projects in a folder, checks each, and keeps the result by service."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from faultsift.model.actor import Actor
from faultsift.model.errors import FaultsiftError
from faultsift.reports.lint.fault_policy import check_fault_policy
from faultsift.reports.lint.handlers import check_pipeline, check_process
from faultsift.reports.lint.source import Finding, UnreadableError, read_source
from faultsift.store import audit, tables
from faultsift.store.home import Home
from faultsift.store.rows import upsert

_COMPOSITE = "composite.xml"
_OSB_MARKS = ("servicebus.sboverview", "*.jpr", ".project", "pom.xml")
_CHECKS = {
    ".xml": check_fault_policy,
    ".bpel": check_process,
    ".pipeline": check_pipeline,
    ".proxy": check_pipeline,
}


@dataclass(frozen=True)
class Project:
    service: str
    folder: Path
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        return all(finding.level == "note" for finding in self.findings)


def lint_projects(folder: Path) -> list[Project]:
    if not folder.is_dir():
        raise FaultsiftError(f"{folder} is not a folder. Name the one that holds the projects.")
    files = defaultdict(list)
    for file in _sources(folder):
        files[_project_folder(file, folder)].append(file)
    if not files:
        raise FaultsiftError(
            f"{folder} holds no SOA or OSB project: no {_COMPOSITE}, .bpel, .pipeline or .proxy."
        )
    return [
        Project(_service(root), root, [finding for file in own for finding in _check(file)])
        for root, own in files.items()
    ]


def record_lint(home: Home, actor: Actor, projects: Sequence[Project], now: datetime) -> None:
    """Replaces each service's last result. It passes when all projects of its name do."""
    failed = {project.service for project in projects if not project.passed}
    with home.store.write() as connection:
        for service in sorted({project.service for project in projects}):
            actor.must("operate", service)
            result = "failed" if service in failed else "passed"
            row = {"service": service, "result": result, "linted_at": now}
            upsert(connection, tables.lints, [row])
            audit.record(connection, actor, "lint", service, result, now)


def _sources(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error  # what cannot be listed must not pass

    for parent, folders, names in os.walk(folder, onerror=refuse):
        # SCA-INF is build output, and holds copies.
        folders[:] = sorted(name for name in folders if name != "SCA-INF" and name[0] != ".")
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            is_source = file.name == _COMPOSITE or file.suffix in _CHECKS.keys() - {".xml"}
            if is_source and file.is_file():
                yield file


def _project_folder(file: Path, top: Path) -> Path:
    """The nearest folder with a project's mark. Without one, the file's top folder."""
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    marks = (_COMPOSITE,) if file.suffix in (".xml", ".bpel") else _OSB_MARKS
    marked = (folder for folder in folders if any(any(folder.glob(mark)) for mark in marks))
    return next(marked, folders[-2:][0])


def _service(root: Path) -> str:
    try:
        name = read_source(root / _COMPOSITE).root.get("name")
    except UnreadableError:
        name = None
    folder = root.resolve()
    # 12c keeps a composite in the folder SOA of its project.
    return name or (folder.parent if folder.name == "SOA" else folder).name


def _check(file: Path) -> list[Finding]:
    try:
        return list(_CHECKS[file.suffix](read_source(file)))
    except UnreadableError as error:
        return [error.finding]
