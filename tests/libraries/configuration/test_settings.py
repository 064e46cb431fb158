import pytest
from planting import planted, reported

SOURCES = {
    "yaml": 'import yaml\nwith open("params.yaml") as file:\n    cfg = yaml.safe_load(file)\ntarget = cfg["target"]',
    "toml": 'import tomllib, pathlib\ntarget = tomllib.loads(pathlib.Path("params.toml").read_text())["target"]',
    "json": 'import json\ntarget = json.load(open("params.json")).get("target")',
    "omegaconf": 'from omegaconf import OmegaConf as O\ntarget = O.merge(O.load("params.yaml"), O.from_cli()).target',
    "box": 'import box, yaml\ntarget = box.ConfigBox(yaml.safe_load(open("params.yaml"))).target',
    "argparse": 'import argparse\np = argparse.ArgumentParser()\np.add_argument("-t", "--the-target", default="sold")\ntarget = vars(p.parse_args())["the_target"]',
    "environment": 'import os\ntarget = os.getenv("TARGET", "sold")',
    "pydantic": 'import pydantic, yaml\nclass C(pydantic.BaseModel):\n    target: str\ntarget = C.model_validate(yaml.safe_load(open("params.yaml"))).target',
    "settings": 'import pydantic, pydantic_settings as s\nclass C(s.BaseSettings):\n    target: str = pydantic.Field("sold")\ntarget = C().target',
}
FILES = {"params.yaml": "target: sold", "params.toml": 'target = "sold"', "params.json": '{"target": "sold"}'}
MODEL = """
table = pd.read_csv("cars.csv")
X_train, X_test, y_train, y_test = train_test_split(table[["age", "miles"]], table[target])
print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))
"""
WITH_THE_TARGET = MODEL.replace('"miles"', '"sold"')
UNKNOWN = [
    'import os\ntarget = os.environ["TARGET"]',
    "import sys\ntarget = sys.argv[1]",
    'import yaml\ntarget = yaml.safe_load(open("absent.yaml"))["data"]["target"]',
    "import company\ntarget = company.settings().target",
]


@pytest.mark.parametrize("source", SOURCES)
def test_a_value_is_read(tmp_path, source):
    project = {**FILES, "train.py": SOURCES[source] + MODEL}
    assert reported(tmp_path, project) == []
    assert planted(tmp_path, project, '"miles"', '"sold"') == {"target-as-feature"}


@pytest.mark.parametrize(
    "header",
    [
        'import click\n@click.command()\n@click.option("--target", default="sold")\ndef main(target):',
        'import typer\napp = typer.Typer()\n@app.command()\ndef main(target: str = typer.Option("sold")):',
        'import typer\napp = typer.Typer()\n@app.command()\ndef main(target: str = "sold"):',
    ],
)
def test_a_command_gets_its_defaults(tmp_path, header):
    project = {"train.py": header + MODEL.replace("\n", "\n    ")}
    assert planted(tmp_path, project, '"miles"', '"sold"') == {"target-as-feature"}


@pytest.mark.parametrize("source", UNKNOWN)
@pytest.mark.parametrize(
    ("features", "rules"),
    [
        ("table.copy()", {"target-as-feature"}),
        ("table.drop(columns=[target])", set()),
        ('table.drop(columns=["sold"])', set()),
        ("table[[name for name in table.columns if name != target]]", set()),
    ],
)
def test_an_unknown_target_is_in_a_table_that_lost_no_column(tmp_path, source, features, rules):
    assert planted(tmp_path, {"train.py": source + MODEL}, 'table[["age", "miles"]]', features) == rules


@pytest.mark.parametrize(
    "folder",
    ['os.environ["WORK"]', "parser.parse_args().work", 'yaml.safe_load(open("absent.yaml"))["work"]'],
)
def test_a_path_with_an_unknown_part_is_one_file_in_every_stage(tmp_path, folder):
    start = f"""
        import argparse, os, pathlib, yaml
        parser = argparse.ArgumentParser()
        parser.add_argument("--work")
        work = pathlib.Path({folder})"""
    project = {
        "prepare.py": start
        + """
        table = pd.read_csv("cars.csv")
        table["age"] = table["age"].fillna(0)
        table.to_parquet(work / "clean.parquet")""",
        "train.py": start
        + """
        table = pd.read_parquet(os.path.join(work, "clean.parquet"))
        X_train, X_test, y_train, y_test = train_test_split(table[["age"]], table["sold"])
        print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))""",
    }
    assert reported(tmp_path, project) == []
    assert planted(tmp_path, project, "fillna(0)", 'fillna(table["age"].mean())') == {
        "statistic-before-split"
    }


def test_two_scripts_may_be_given_different_files_by_one_option(tmp_path):
    start = 'import sys\ntable = pd.read_csv(sys.argv[1])\nX, y = table[["age"]], table["sold"]\n'
    project = {
        "train.py": start + 'joblib.dump(LogisticRegression().fit(X, y), "model.joblib")',
        "judge.py": start + 'print(joblib.load("model.joblib").score(X, y))',
    }
    assert reported(tmp_path, project) == []


OPTIONS = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--scale", action="store_true")
parser.add_argument("--kind", default="sgd")
parser.add_argument("--rate", type=float, default=0.1)
args = parser.parse_args()
"""


@pytest.mark.parametrize("test", ["args.scale", 'args.kind.upper() == "OTHER"', 'args.kind in ("a", "b")'])
def test_a_default_hides_no_branch(tmp_path, test):
    code = f"""
table = pd.read_csv("cars.csv")
X = table[["age"]]
if {test}:
    X = StandardScaler().fit_transform(X)
X_train, X_test, y_train, y_test = train_test_split(X, table["sold"])
print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))
"""
    assert [rule for rule, _ in reported(tmp_path, {"train.py": OPTIONS + code})] == ["fit-before-split"]


def test_a_default_rate_goes_with_the_default_optimiser_only(tmp_path):
    code = """
import torch
net = torch.nn.Linear(3, 1)
if args.kind == "sgd":
    optimiser = torch.optim.SGD(net.parameters(), lr=args.rate)
else:
    optimiser = torch.optim.Adam(net.parameters(), lr=args.rate)
"""
    project = {"train.py": OPTIONS + code}
    assert reported(tmp_path, project) == []
    assert planted(tmp_path, project, 'default="sgd"', 'default="adam"') == {"high-learning-rate"}


@pytest.mark.parametrize(
    "text",
    [
        "target: [",
        "target: !!python/name:os.getcwd",
        "target: sold\nmore: " + "x" * 100_000,
        "target: sold\na: &a [1, 1]\nb: &b {c: *b}",
        "target: sold\n0: &0 [1]\n"
        + "".join(f"{n}: &{n} [*{n - 1}, *{n - 1}, *{n - 1}]\n" for n in range(1, 16)),
    ],
    ids=["broken", "unsafe", "large", "cyclic", "multiplying"],
)
def test_a_file_that_cannot_be_read_as_modest_data_is_unknown(tmp_path, text):
    assert reported(tmp_path, {"params.yaml": text, "train.py": SOURCES["yaml"] + WITH_THE_TARGET}) == []


def test_a_file_outside_the_project_is_not_read(tmp_path):
    (tmp_path / "params.yaml").write_text("target: sold")
    (project := tmp_path / "project").mkdir()
    (project / "params.yaml").symlink_to(tmp_path / "params.yaml")
    above = SOURCES["yaml"].replace("params", "../params")
    assert (
        reported(project, {"a.py": SOURCES["yaml"] + WITH_THE_TARGET, "b.py": above + WITH_THE_TARGET}) == []
    )


def test_the_cache_depends_on_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("mlmistakes_lint.cache.store._SETTLED_NS", 0)
    monkeypatch.chdir(tmp_path)
    assert reported(tmp_path, {"train.py": SOURCES["yaml"] + WITH_THE_TARGET}, cache=True) == []
    assert reported(tmp_path, {"params.yaml": "target: sold"}, cache=True) != []
    assert reported(tmp_path, {"params.yaml": "target: price"}, cache=True) == []
