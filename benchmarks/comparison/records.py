"""The programs' output, which a results folder keeps as GROUP.txt.

A line `@ NAME` says whose lines follow, `# ` starts a remark, and `! ` a failure.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

OURS = "vtkm_lite"
#: Follows the name of a peer whose figure is from another run.
RECORDED = "†"


@dataclass(frozen=True)
class Record:
    contender: str
    case: str
    locator: str
    measure: str
    value: float
    unit: str
    notes: dict[str, str]

    def count(self, name: str) -> int:
        return int(self.notes.get(name, 0))

    @property
    def speed(self) -> float:
        """Higher is better, whatever the unit."""
        return self.value if self.unit == "M/s" else 1 / self.value


@dataclass
class Results:
    """One group's records, its remarks by contender, and its failures."""

    records: list[Record] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    failures: list[str] = field(default_factory=list)

    def ours(self, case: str, measure: str) -> Record | None:
        found = (
            r for r in self.records if (r.contender, r.case, r.measure) == (OURS, case, measure)
        )
        return next(found, None)

    def peers(self, case: str, *measures: str) -> list[Record]:
        return [
            r
            for r in self.records
            if r.contender != OURS and r.case == case and r.measure in measures
        ]

    def best_peer(self, case: str, measure: str) -> Record | None:
        return fastest(self.peers(case, measure, f"{measure}-hinted"))

    def fastest_usable_build(self, case: str) -> Record | None:
        """Usable means a tenth of its library's best rate, on every set of queries."""
        trials = [r for r in self.records if r.case == case and r.measure.startswith("trial-")]
        unusable = {
            (slow.contender, slow.locator)
            for slow in trials
            for fast in trials
            if (slow.contender, slow.measure) == (fast.contender, fast.measure)
            and slow.value < fast.value / 10
        }
        builds = self.peers(case, "build")
        return fastest([r for r in builds if (r.contender, r.locator) not in unusable])

    def problems(self) -> Iterator[str]:
        """What makes the comparison void. A peer's own mistakes do not."""
        yield from self.failures
        for ours in (r for r in self.records if r.contender == OURS):
            place = f"{ours.case} {ours.measure}"
            if ours.count("wrong") or ours.count("missed"):
                yield f"{place}: {ours.count('wrong')} wrong, {ours.count('missed')} missed"
            for peer in self.peers(ours.case, ours.measure):
                if peer.notes.get("input") not in (None, ours.notes.get("input")):
                    yield f"{place}: {peer.contender} had other input"
                # The peers' tolerance takes in a few points that lie just outside.
                extra = ours.count("outside") - peer.count("outside")
                if "outside" in peer.notes and extra > ours.count("checked") / 2000:
                    yield f"{place}: {peer.contender} finds points that {OURS} calls outside"


def fastest(records: list[Record]) -> Record | None:
    return max(records, key=lambda record: record.speed, default=None)


def read(path: Path) -> Results:
    results = Results()
    contender = OURS
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("@ "):
            contender = line[2:]
        elif line.startswith("# "):
            results.remarks[contender].append(line[2:])
        elif line.startswith("! "):
            results.failures.append(f"{contender}: {line[2:]}")
        elif line.strip():
            try:
                case, locator, measure, value, unit, *rest = line.split()
                notes = dict(note.split("=") for note in rest)
                record = Record(contender, case, locator, measure, float(value), unit, notes)
            except ValueError:
                raise SystemExit(f"{path}:{number}: not a measurement: {line}") from None
            results.records.append(record)
    return results


def with_recorded_peers(results: Results) -> Results:
    if re.search("H[12]00", " ".join(results.remarks[OURS])):
        measured = {record.contender for record in results.records}
        cases = {record.case for record in results.records}
        for record in read(Path(__file__).parent.parent / "peers/h100_figures.txt").records:
            if record.case in cases and record.contender not in measured:
                results.records.append(replace(record, contender=record.contender + RECORDED))
    return results
