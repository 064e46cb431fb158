"""Scripts that pass files to each other: the one that wrote what is read, and those that read on."""

import re
from functools import partial
from pathlib import Path

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Estimator, Score
from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.interpreter.modules import run_program
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.io.places import Files, Place
from mlmistakes_lint.libraries.tables import files
from mlmistakes_lint.values.kinds import contents

MOST_WRITERS = 100
"""Of the scripts that seem to write a file of one base name, this many are tried."""
MOST_READERS = 4
LONGEST_CHAIN = 16
"""Of scripts that each load what the one before has saved."""


def last_saved(walk: Walker, place: Place, call: Call) -> Saved | None:
    """What was last written to a file. If need be, the script that writes it is walked first. Of several
    such scripts, it is not known which ran last."""
    known = walk.state(Files)
    if place not in known.saved and len(writers := _writers(walk, place)) == 1:
        _run(walk, writers[0])
    saved = known.saved.get(place)
    if saved and (saved.can_meet(call) or saved.site.path != call.site.path):
        return saved
    known.read.add(place)
    return None


def run_later_stages(walk: Walker) -> None:
    """Walk the scripts that load a model which this one has scored and saved, since they may test it."""
    known = walk.state(Files)
    models = [
        place
        for place, saved in known.saved.items()
        if any(isinstance(part, Estimator) for part in contents(saved.value))
    ]
    if not (models and any(type(event) is Score for event in walk.flow.events)):
        return
    for place in models:
        for script in () if _writers(walk, place) else _naming(walk, place, files.LOADING)[:MOST_READERS]:
            source = walk.project.source(script)
            if source and not is_test_file(source) and script not in known.ran:
                _run(walk, script)


def _run(walk: Walker, script: Path) -> None:
    walk.state(Files).ran.add(script)
    with walk.entering(walk.frame, afresh=True):
        run_program(walk, script)


def _naming(walk: Walker, place: Place, statement: re.Pattern[str]) -> list[Path]:
    """The scripts, not walked yet, in which such a statement may name the file or its key in the settings."""
    known, name = walk.state(Files), place.name
    outside = place.path is not None and not Path(place.path).is_relative_to(walk.project.root)
    if name is None or outside or known.alone:
        return []
    keys = sorted(known.keys.get(name, ())) if place.path else [name]
    words = dict.fromkeys([name, *keys, *(f"${key}" for key in keys)])
    scripts = (script for word in words for script in walk.project.writers_of(word, statement))
    fresh = [each for each in dict.fromkeys(scripts) if each not in walk.scripts and each not in known.ran]
    if fresh and len(walk.scripts) > LONGEST_CHAIN:
        walk.flow.reached(f"{LONGEST_CHAIN} scripts that each load what the one before has saved")
        return []
    return fresh


def _writers(walk: Walker, place: Place) -> list[Path]:
    scripts = _naming(walk, place, files.saving(walk.project.settings.declared))
    if len(scripts) > MOST_WRITERS:
        walk.flow.reached(f"{MOST_WRITERS} scripts that may save `{place.name}`")
    return [
        script
        for script in scripts[:MOST_WRITERS]
        if place in walk.project.once(("made by", script), partial(_made_by, walk, script))
    ]


def _made_by(walk: Walker, script: Path) -> set[Place]:
    """The files that a script writes without having read them first."""
    source = walk.project.source(script)
    if source is None:
        return set()
    alone = Walker(Flow(source), walk.project, walk.semantics)
    known = alone.state(Files)
    known.alone, alone.frame = True, walk.frame
    run_program(alone, script)
    return {place for place in known.saved if isinstance(place.key, str)} - known.read
