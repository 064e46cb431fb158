"""Which baseline governs which file of a run."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from mlmistakes_lint.baseline import apply_baseline
from mlmistakes_lint.findings import Finding, Report
from mlmistakes_lint.project.discovery import Discovery, absolute


class Baselines:
    """The baseline that was given or, for each file, the one that its nearest settings name."""

    def __init__(self, given: Path | None, folders: Iterable[Path]) -> None:
        """The baselines of the named `folders` apply even if all their files have been deleted."""
        self._given = given
        self._folders = list(folders)
        self._discovery = Discovery()

    def apply(
        self, report: Report, files: Collection[Path] = (), rule_names: Collection[str] = ()
    ) -> tuple[Report, int, int]:
        """As `apply_baseline`, with each baseline that governs one of the files or findings."""
        checked: dict[Path | None, list[Path]] = {self._of(folder): [] for folder in self._folders}
        for file in files:
            checked.setdefault(self._of(file.parent), []).append(file)
        governed: dict[Path | None, list[Finding]] = {}
        for finding in report.findings:
            for path in {self._of(absolute(place.location.path).parent) for place in finding.places}:
                governed.setdefault(path, []).append(finding)
        known: set[Finding] = set()
        stale = 0
        for path in sorted(filter(None, checked.keys() | governed.keys())):
            part = replace(report, findings=tuple(governed.get(path, ())))
            new, _, gone = apply_baseline(path, part, checked.get(path, ()), rule_names)
            known |= set(part.findings) - set(new.findings)
            stale += gone
        findings = tuple(finding for finding in report.findings if finding not in known)
        return replace(report, findings=findings), len(report.findings) - len(findings), stale

    def _of(self, folder: Path) -> Path | None:
        if self._given:
            return self._given
        for above in (folder, *self._discovery.roots(folder)):
            settings = self._discovery.settings(above)
            if settings.file and settings.baseline:
                return absolute(settings.file.parent / settings.baseline)
        return None
