"""Projects whose stages find each other's files through objects that hold the settings."""

import pytest
from planting import planted, reported

COMPONENTS = {
    "config/config.yaml": """
        preparation: {source: data/wine.csv, folder: artifacts/prepared}
        training: {rows: artifacts/prepared/train.csv, folder: artifacts/model, name: model.joblib}
        evaluation: {rows: artifacts/prepared/test.csv, model: artifacts/model/model.joblib}
        target: quality
    """,
    "src/wine/__init__.py": "",
    "src/wine/settings.py": """
        from dataclasses import dataclass
        from pathlib import Path
        import yaml
        from box import ConfigBox

        @dataclass(frozen=True)
        class Stage:
            paths: ConfigBox
            target: str

        class Manager:
            def __init__(self, file=Path("config/config.yaml")):
                try:
                    with open(file) as stream:
                        self.config = ConfigBox(yaml.safe_load(stream))
                except Exception as error:
                    raise error

            def stage(self, name):
                return Stage(paths=self.config[name], target=self.config.target)
    """,
    "src/wine/components.py": """
        import os

        class Preparation:
            def __init__(self, stage):
                self.stage = stage

            def run(self):
                table = pd.read_csv(self.stage.paths.source)
                train, test = train_test_split(table)
                train.to_csv(os.path.join(self.stage.paths.folder, "train.csv"), index=False)
                test.to_csv(os.path.join(self.stage.paths.folder, "test.csv"), index=False)

        class Training:
            def __init__(self, stage):
                self.stage = stage

            def run(self):
                rows = pd.read_csv(self.stage.paths.rows)
                model = LogisticRegression().fit(rows.drop([self.stage.target], axis=1), rows[self.stage.target])
                joblib.dump(model, os.path.join(self.stage.paths.folder, self.stage.paths.name))

        class Evaluation:
            def __init__(self, stage):
                self.stage = stage

            def run(self):
                new, model = pd.read_csv(self.stage.paths.rows), joblib.load(self.stage.paths.model)
                print(accuracy_score(new[self.stage.target], model.predict(new.drop(columns=self.stage.target))))
    """,
    **{
        f"src/wine/stages/{name.lower()}.py": f"""
        from wine.components import {name}
        from wine.settings import Manager

        if __name__ == "__main__":
            {name}(Manager().stage("{name.lower()}")).run()
        """
        for name in ("Preparation", "Training", "Evaluation")
    },
}
COMMANDS = {
    "params.toml": """
        [paths]
        raw = "data/raw.csv"
        train = "data/train.parquet"
        test = "data/test.parquet"
        model = "models/churn.pkl"
        [data]
        target = "churn"
    """,
    "src/churn/__init__.py": "",
    "src/churn/config.py": """
        import tomllib
        from functools import lru_cache
        from pathlib import Path
        from pydantic import BaseModel

        ROOT = Path(__file__).resolve().parents[2]

        class Paths(BaseModel):
            raw: Path
            train: Path
            test: Path
            model: Path

        class Config(BaseModel):
            paths: Paths
            data: dict

            @classmethod
            def load(cls, path: Path = ROOT / "params.toml"):
                with path.open("rb") as file:
                    return cls(**tomllib.load(file))

        @lru_cache
        def get_config():
            return Config.load()
    """,
    "src/churn/prepare.py": """
        import typer
        from churn.config import ROOT, get_config
        app = typer.Typer()

        @app.command()
        def main():
            paths = get_config().paths
            table = pd.read_csv(ROOT / paths.raw)
            train, test = train_test_split(table)
            train.to_parquet(ROOT / paths.train)
            test.to_parquet(ROOT / paths.test)

        if __name__ == "__main__":
            app()
    """,
    "src/churn/train.py": """
        import pickle
        import click
        from churn.config import ROOT, get_config

        @click.command()
        @click.option("--strength", type=float, default=1.0)
        def main(strength):
            config = get_config()
            rows = pd.read_parquet(ROOT / config.paths.train)
            y = rows.pop(config.data["target"])
            scaler = StandardScaler()
            model = LogisticRegression(C=strength).fit(scaler.fit_transform(rows), y)
            with (ROOT / config.paths.model).open("wb") as file:
                pickle.dump({"scaler": scaler, "model": model}, file)

        if __name__ == "__main__":
            main()
    """,
    "src/churn/evaluate.py": """
        import pickle
        from churn.config import ROOT, get_config

        def main():
            config = get_config()
            kept = pickle.loads((ROOT / config.paths.model).read_bytes())
            new = pd.read_parquet(ROOT / config.paths.test)
            truth = new.pop(config.data["target"])
            print(kept["model"].score(kept["scaler"].transform(new), truth))

        if __name__ == "__main__":
            main()
    """,
}
PROJECTS = {"components": COMPONENTS, "commands": COMMANDS}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_right_project_is_silent(tmp_path, name):
    assert reported(tmp_path, PROJECTS[name]) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("components", "rows.drop([self.stage.target], axis=1)", "rows", "target-as-feature"),
        ("components", "train.to_csv", "table.to_csv", "train-test-overlap"),
        ("components", "prepared/test.csv", "prepared/train.csv", "scored-on-train"),
        ("commands", "train.to_parquet", "table.to_parquet", "train-test-overlap"),
        ("commands", '"].transform(new)', '"].fit_transform(new)', "fit-on-test"),
        ("commands", 'kept["scaler"].transform(new)', "new", "inconsistent-preprocessing"),
        ("commands", 'rows.pop(config.data["target"])', 'rows[config.data["target"]]', "target-as-feature"),
    ],
)
def test_a_planted_mistake_is_found(tmp_path, name, old, new, rule):
    assert planted(tmp_path, PROJECTS[name], old, new) == {rule}
