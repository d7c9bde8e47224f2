"""The result table. A row is printed as soon as it is known, since a suite can take half an hour."""
import dataclasses
import statistics

ROW = "{:30} {:>9}  {:18} {:>9} {:>7}  {:14} {:7} {}"


@dataclasses.dataclass
class Result:
    """All runs of one contender, and whether each left the right table."""
    timings: list
    correct: bool

    @property
    def seconds(self):
        return statistics.median(timing.seconds for timing in self.timings)

    @property
    def mebibytes(self):
        return max(timing.mebibytes for timing in self.timings)

    def details(self):
        seconds = [timing.seconds for timing in self.timings]
        parts = [f"{min(seconds):.2f} to {max(seconds):.2f} s"] if len(seconds) > 1 else []
        for label in self.timings[0].other_seconds:
            parts.append(f"{label} {statistics.median(run.other_seconds[label] for run in self.timings):.2f} s")
        if self.mebibytes:
            parts.append(f"{self.mebibytes} MiB")
        return ", ".join(parts)


class Report:
    def __init__(self, checks_targets):
        self.checks_targets = checks_targets
        self.failed = False

    def print_header(self):
        if not self.checks_targets:
            print("Tables are checked, but targets are not: they hold only at the default --rows.")
        print(ROW.format("case", "lading", "beside", "time", "ratio", "target", "verdict", "details"), flush=True)

    def print_row(self, cells, target, correct, on_target, details):
        verdict = "WRONG" if not correct else "MISSED" if self.checks_targets and not on_target else "ok"
        self.failed |= verdict != "ok"
        print(ROW.format(*cells, target if self.checks_targets else "", verdict, details).rstrip(), flush=True)

    def speedup(self, case, ours, name, theirs, at_least=None):
        """A row whose ratio says how many times as fast Lading is as the named contender."""
        ratio = theirs.seconds / ours.seconds
        self.print_ratio(case, ours, name, theirs, ratio, f"at least {at_least}" if at_least else "",
                         not at_least or ratio >= at_least)

    def slowdown(self, case, ours, name, easier, at_most, on_target=True):
        """A row whose ratio says how many times as long Lading takes as for the named, easier work."""
        ratio = ours.seconds / easier.seconds
        self.print_ratio(case, ours, name, easier, ratio, f"at most {at_most}", on_target and ratio <= at_most)

    def print_ratio(self, case, ours, name, theirs, ratio, target, on_target):
        details = " | ".join(filter(None, [ours.details(), theirs.details() and f"{name}: {theirs.details()}"]))
        self.print_row([case, f"{ours.seconds:.2f} s", name, f"{theirs.seconds:.2f} s", f"{ratio:.2f}"], target,
                       ours.correct and theirs.correct, on_target, details)

    def figure(self, case, details, *, seconds=None, target="", correct=True, on_target=True):
        """A row for a measurement that has nothing beside it."""
        time = "" if seconds is None else f"{seconds:.2f} s"
        self.print_row([case, time, "", "", ""], target, correct, on_target, details)
