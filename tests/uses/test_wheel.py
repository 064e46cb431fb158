import sys
import venv

from editor import editing
from leaky import REPAIRED, SCRIPT, run


def test_an_installed_wheel_checks_serves_baselines_and_fixes(checkout, project, tmp_path):
    run(checkout, sys.executable, "-m", "build", "--wheel", check=True)
    [wheel] = (checkout / "dist").glob("*.whl")
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "venv")
    run(project, *pip, "install", "--no-compile", f"{wheel}[server]", check=True)
    linter = str(programs / "mlmistakes-lint")
    script = project / "train.py"
    script.write_text(SCRIPT)

    found = run(project, linter, "check")
    assert (found.returncode, found.stderr) == (1, "")
    assert "fit-on-test" in found.stdout

    with editing(project, [linter]) as editor:
        editor.open(script.as_uri(), SCRIPT)
        assert editor.diagnostics(script.as_uri(), 1)[0].code == "fit-on-test"

    run(project, linter, "check", "--write-baseline", "known.json", check=True)
    assert run(project, linter, "check", "--baseline", "known.json").returncode == 0

    assert run(project, linter, "check", "--fix").returncode == 0
    assert script.read_text() == REPAIRED
