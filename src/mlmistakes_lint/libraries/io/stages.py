"""Scripts that pass files to each other: the one that wrote what is read, and those that read on."""

import re
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Estimator, Score
from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.interpreter.modules import run_program
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.io.places import Files, Place, folders_above
from mlmistakes_lint.libraries.tables import files
from mlmistakes_lint.project.index.outline import is_script
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import contents
from mlmistakes_lint.values.paths import Versions

MOST_WRITERS = 100
"""Of the scripts that seem to write a file of one base name, this many are tried."""
MOST_COMPOSERS = 12
"""Where more files put together names of one suffix, none of them is tried."""
MOST_READERS = 4
MOST_IMPORTERS = 12
"""A module that more files lead to is a library, and none of them is taken for its script."""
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


def saved_nearby(walk: Walker, place: Place, call: Call) -> Estimator | None:
    """A model that nothing saves here, if one script nearby saves one under the same name in another folder.
    Such files are often moved by hand, to the app that serves them."""
    known = walk.state(Files)
    scripts = _naming(walk, place, files.saving(walk.project.settings.declared)) if place.path else []
    if len(scripts) == 1 and _is_of_this_app(walk, scripts[0], place, call):
        _run(walk, scripts[0])
    alike = [saved for each, saved in known.saved.items() if each.name == place.name and each.path]
    model = alike[0].value if place.path and len(alike) == 1 else None
    if not (isinstance(model, Estimator) and model.fits):
        return None
    writer = (*alike[0].at.callers, alike[0].site)[0].path
    if writer == walk.scripts[-1] or not _is_of_this_app(walk, writer, place, call):
        return None
    guess = Guess(call.site, f"this is the `{place.name}` that `{writer.name}` saves")
    fits = Versions((guard, replace(fit, at=fit.at.assuming(guess))) for guard, fit in model.fits)
    return replace(model, fits=fits, original=model.root, loaded=call.site)


def _is_of_this_app(walk: Walker, script: Path, place: Place, load: Call) -> bool:
    """The script is at most a folder away, and no third file beside it loads that name."""
    own = walk.scripts[-1]
    near = {own.parent, own.parent.parent} & {script.parent, script.parent.parent}
    readers = set(walk.project.writers_of(place.name or "", files.LOADING)) - {script, own, load.site.path}
    return bool(near) and not any(each.is_relative_to(script.parent) for each in readers)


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
    if outside or known.alone:
        return []
    keys = [] if name is None else sorted(known.keys.get(name, ())) if place.path else [name]
    words = dict.fromkeys([name, *keys, *(f"${key}" for key in keys)] if name else [])
    paths = dict.fromkeys(path for word in words for path in walk.project.writers_of(word, statement))
    if not paths and statement is not files.LOADING and (composed := place.composed):
        paths = dict.fromkeys(_composing(walk, Path(composed), statement))
    scripts = (script for path in paths for script in _programs_of(walk, path))
    fresh = [each for each in dict.fromkeys(scripts) if each not in walk.scripts and each not in known.ran]
    if fresh and len(walk.scripts) > LONGEST_CHAIN:
        walk.flow.reached(f"{LONGEST_CHAIN} scripts that each load what the one before has saved")
        return []
    return fresh


def _composing(walk: Walker, file: Path, saving: re.Pattern[str]) -> list[Path]:
    """The files that save under a name like `f"{part}_scaled.csv"`, and spell each word of this one."""
    paths = walk.project.writers_of("*" + file.suffix, saving)
    folder = [] if file.parent in folders_above(walk) else [file.parent.name]
    words = [*folder, *re.findall(r"[^\W\d_]+", file.stem)]
    sources = map(walk.project.source, paths if words and len(paths) <= MOST_COMPOSERS else ())
    return [each.path for each in sources if each and all(word in each.code for word in words)]


def _programs_of(walk: Walker, path: Path) -> list[Path]:
    """The file or, if it only defines things, the scripts that import it."""
    pending, programs = [path], []
    for each in pending:
        source = walk.project.source(each)
        if source is None or is_test_file(source):
            continue
        if source.is_notebook or is_script(source.code):
            programs.append(each)
        else:
            pending += [user for user in walk.project.importers_of(each) if user not in pending]
        if len(pending) > MOST_IMPORTERS:
            return [path]
    return programs or [path]


def _writers(walk: Walker, place: Place) -> list[Path]:
    """The script that makes a file; or two, which shows that it is not known which did."""
    scripts = _naming(walk, place, files.saving(walk.project.settings.declared))
    # Scripts that reach the same statement are one writer, and the one that writes least stands for them.
    found: dict[Hashable, list[tuple[int, Path]]] = {}
    for script in filter(partial(_may_name_the_folder, walk, place), scripts[:MOST_WRITERS]):
        made = walk.project.once(("made by", script), partial(_made_by, walk, script))
        if place in made:
            found.setdefault(made[place], []).append((len(made), script))
        if len(found) > 1:
            break
    if len(scripts) > MOST_WRITERS and len(found) < 2:
        walk.flow.reached(f"{MOST_WRITERS} scripts that may save `{place.name}`")
    return [min(alike)[1] for alike in found.values()]


def _may_name_the_folder(walk: Walker, place: Place, script: Path) -> bool:
    """False for a script that stands alone, outside the file's folder, and never spells that folder."""
    source, project = walk.project.source(script), walk.project
    if source is None or place.path is None or walk.state(Files).keys.get(place.name or ""):
        return True
    folder = Path(place.path).parent
    if script.is_relative_to(folder) or folder.name in source.code:
        return True
    imports, runs = project.references(script)
    return bool(runs) or any(project.find_module(dotted, level, script) for dotted, level in imports)


def _made_by(walk: Walker, script: Path) -> dict[Place, Hashable]:
    """The files that a script writes without having read them first, each with the statement that does."""
    source = walk.project.source(script)
    if source is None:
        return {}
    alone = Walker(Flow(source), walk.project, walk.semantics)
    known = alone.state(Files)
    known.alone, alone.frame = True, walk.frame
    run_program(alone, script)
    made = (place for place in known.saved if isinstance(place.key, str) and place not in known.read)
    return {place: (known.saved[place].site.path, known.saved[place].site.text) for place in made}
