"""In a real kernel."""

import pytest
from leaky import LEAK, SCORE, SPLIT

manager = pytest.importorskip("jupyter_client.manager")

MENDED = LEAK.replace("fit_transform", "transform")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    (folder / "pyproject.toml").touch()
    (folder / "houses.csv").write_text("area,price\n" + "".join(f"{n},{2 * n}\n" for n in range(20)))
    return folder


@pytest.fixture(scope="module")
def run(folder):
    """Runs a cell as JupyterLab does, and gives what was displayed, and the errors."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / ".ipython"))
        kernel, client = manager.start_new_kernel(cwd=str(folder))

    def run(code, cell="", deleted=()):
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        metadata = {"cellId": cell or code, "deletedCells": deleted}
        request = client.session.msg("execute_request", content, metadata=metadata)
        client.shell_channel.send(request)
        shown, errors = [], []
        while True:
            message = client.get_iopub_msg(timeout=60)
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return shown, errors
            shown += [content["data"]] if kind == "display_data" else []
            errors += [content["ename"]] if kind == "error" else []

    run(SPLIT)
    assert run("%load_ext mlmistakes_lint") == ([], [])
    yield run
    client.stop_channels()
    kernel.shutdown_kernel(now=True)


def text(result):
    shown, errors = result
    assert not errors
    return "\n".join(each["text/plain"] for each in shown)


def test_a_mistake_shows_under_its_cell_and_goes_when_it_is_repaired(run):
    (shown,), _ = run(LEAK, "scale")
    assert shown["text/plain"].startswith("error MLM101 fit-on-test at In [3], line 1\n")
    assert "In [1], line 6" in shown["text/html"]
    assert run(SCORE) == ([], [])
    assert "Found 1 error in 4 cells.\nTraced 1 of 1 model." in text(run("%mlmistakes"))
    assert text(run("%mlmistakes --ignore fit-on-test")).startswith("No findings")
    assert run(MENDED, "scale") == ([], [])
    assert "held a leak" in (report := text(run("%mlmistakes")))
    assert "\nNo findings" in report


@pytest.mark.parametrize("top", ["", "\n\n", "%%time\n", "!echo \\\n a \\\n b\nout = !echo \\\n c\n"])
def test_a_cell_counts_up_to_its_error(run, top):
    assert run(f"{top}x = 1\n1 / 0\n{SPLIT}{LEAK}", "failing") == ([], ["ZeroDivisionError"])
    (shown,), errors = run(f"{top}{SPLIT}{LEAK}{SCORE}1 / 0\n", "failing")
    assert ("fit-on-test" in shown["text/plain"], errors) == (True, ["ZeroDivisionError"])
    run("x = 2", deleted=["failing"])
    assert "fit-on-test" not in text(run("%mlmistakes"))


def test_a_cell_counts_up_to_an_error_that_a_magic_keeps_to_itself(run):
    assert run(f"%%capture\nx = 1\n1 / 0\n{SPLIT}{LEAK}{SCORE}", "quiet")[0] == []
    assert "fit-on-test" in text(run(f"%%capture\n{SPLIT}{LEAK}{SCORE}", "quiet"))
    assert "fit-on-test" not in text(run("%mlmistakes", deleted=["quiet"]))


def test_asking_for_help_gives_no_report(run):
    assert run("%mlmistakes --help") == ([], [])


@pytest.mark.parametrize("line", ["--select fit-on-tset", "--nonsense", "'"])
def test_bad_options_are_explained_and_raise_nothing(run, line):
    assert text(run(f"%mlmistakes {line}")).startswith("mlmistakes-lint: error: ")


def test_bad_settings_are_told_once(run, folder):
    (folder / "pyproject.toml").write_text("[tool.mlmistakes-lint]\nselekt = []\n")
    first, second = text(run("1")), text(run("2"))
    (folder / "pyproject.toml").write_text("")
    assert "selekt" in first
    assert second == ""


def test_a_report_displays_itself_and_the_extension_unloads(run):
    (shown,), _ = run(f"import mlmistakes_lint\ndisplay(mlmistakes_lint.check_source({SPLIT + LEAK!r}))")
    assert "Found 1 error in 1 file." in shown["text/plain"]
    assert "<details open>" in shown["text/html"]
    run("%unload_ext mlmistakes_lint")
    assert run(LEAK, "after") == ([], [])
