"""Rewrite stored references from live engines: `python -m parity_tests.record [NAME...]`."""

import sys
from functools import partial
from pathlib import Path

from parity_tests.cases import CASES
from pyref.core.errors import require_choice
from pyref.parity import write_reference
from pyref.protocol import open_engine
from pyref.protocol.engine import OUTSIDE_ENGINES
from pyref.studies import STUDIES, Runner

SHIPPED = Path(__file__).parents[1] / "data" / "references"


class Recorder(Runner):
    """Stores what a paper's study gives on the live engine, where it would be looked up."""

    def run(self, title, study, table, stored):
        part = super().run(title, study, table, stored)
        write_reference(SHIPPED / f"{stored}.json", part.theirs)
        return part


def record_case(case, live):
    engine = live[OUTSIDE_ENGINES[case.study.stream]]
    write_reference(case.reference_path, engine.run(case.study, case.load_table(lambda: live["r"])))


def main(names):
    with open_engine("r", n_jobs=-1) as r, open_engine("octave") as octave:
        live = {"r": r, "octave": octave}
        recorder = Recorder(open_engine("python", n_jobs=-1), live)
        jobs = {case.name: partial(record_case, case, live) for case in CASES}
        for name, study in STUDIES.items():
            jobs[f"{name}-synthetic"] = partial(study.demo, recorder)
            jobs[name] = partial(study.reproduce, recorder)
        for name in names or jobs:
            require_choice("reference", name, jobs)
            jobs[name]()
            print(f"Recorded {name}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
