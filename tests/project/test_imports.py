"""Imports that depend on `sys.path`, on the workspace, and on how the importing file is run."""

import pytest

from mlmistakes_lint.project.project import Project


def found(top, files, importer, dotted, root=""):
    (top / ".git").mkdir(exist_ok=True)
    for name, code in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(code)
    path = Project(top / root).find_module(dotted, 0, top / importer)
    return path and path.relative_to(top).as_posix()


@pytest.mark.parametrize(
    "change",
    [
        'sys.path.append("../common/lib")',
        'sys.path.insert(0, "./common/lib/")',
        'sys.path.append(\n    os.path.join(os.path.dirname(__file__), "..", "common", "lib")\n)',
        'ROOT = Path(__file__).parents[1]\nLIB = ROOT / "common"\nsys.path.insert(0, str(LIB / "lib"))',
        'sys.path.append(f"{root}/common/lib")',
        'sys.path += ["other", r"..\\common\\lib"]',
        'sys.path.extend(["../common/lib", ".."])',
        "import set_paths",
    ],
)
def test_a_folder_added_to_the_path(tmp_path, change):
    files = {
        "jobs/a.py": change,
        "common/lib/tools.py": "",
        "jobs/set_paths.py": "sys.path.append('common/lib')",
    }
    assert found(tmp_path, files, "jobs/a.py", "tools") == "common/lib/tools.py"


@pytest.mark.parametrize("code", ["", '# sys.path.append("lib")', "sys.path.append(folder)"])
def test_a_folder_that_is_not_added(tmp_path, code):
    assert found(tmp_path, {"a.py": code, "lib/tools.py": ""}, "a.py", "tools") is None


@pytest.mark.parametrize(
    ("change", "wins"), [("insert(0, 'lib')", "lib/tools.py"), ("append('lib')", "tools.py")]
)
def test_the_order_of_the_path(tmp_path, change, wins):
    files = {"a.py": f"sys.path.{change}", "lib/tools.py": "", "tools.py": ""}
    assert found(tmp_path, files, "a.py", "tools") == wins


@pytest.mark.parametrize(
    ("code", "wins"),
    [
        ('if __name__ == "__main__":\n    main()', "jobs/tools.py"),
        ("def main(): pass", "tools.py"),
        ('from . import b\nif __name__ == "__main__":\n    main()', "tools.py"),
    ],
)
def test_a_script_in_a_package_finds_its_sibling_first(tmp_path, code, wins):
    files = {"jobs/a.py": code, **dict.fromkeys(["jobs/__init__.py", "jobs/tools.py", "tools.py"], "")}
    assert found(tmp_path, files, "jobs/a.py", "tools") == wins


def test_a_package_of_another_member_of_the_workspace(tmp_path):
    names = ["apps/train/pyproject.toml", "apps/train/a.py", "libs/core/pyproject.toml"]
    files = dict.fromkeys([*names, "libs/core/src/core/__init__.py", "libs/core/src/core/steps.py"], "")
    assert (
        found(tmp_path, files, "apps/train/a.py", "core.steps", "apps/train") == "libs/core/src/core/steps.py"
    )
    twin = dict.fromkeys(["libs/old/setup.py", "libs/old/core/__init__.py"], "")
    assert found(tmp_path, twin, "apps/train/a.py", "core.steps", "apps/train") is None


def test_a_member_may_lie_in_a_folder_that_looks_like_a_package(tmp_path):
    member = ["__init__.py", "core/pyproject.toml", "core/src/core/__init__.py"]
    files = dict.fromkeys(["app/pyproject.toml", "app/a.py", *(f"libs/{name}" for name in member)], "")
    assert found(tmp_path, files, "app/a.py", "core", "app") == "libs/core/src/core/__init__.py"
