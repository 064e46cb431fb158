"""Hugging Face datasets, and the Trainer."""

from textwrap import dedent

import pytest
from linting import expect

START = """\
from datasets import Dataset, DatasetDict, concatenate_datasets, load_dataset
from sklearn.feature_extraction.text import TfidfVectorizer
from transformers import Trainer, TrainingArguments
"""


def check(rule, *parts):
    expect(rule, START + "\n".join(map(dedent, parts)))


@pytest.mark.parametrize(
    "sides",
    [
        'ds = load_dataset("reviews"); train, test = ds["train"], ds["test"]',
        'train, test = load_dataset("reviews", split=["train", "test"])',
        'train, test = (load_dataset("reviews", split=s) for s in ["train[:80%]", "train[80%:]"])',
        'ds = load_dataset("csv", data_files=a)["train"].train_test_split(); train, test = ds.values()',
        'ds = load_dataset("reviews").shuffle(seed=1).map(clean); train, test = ds["train"], ds["test"]',
        'ds = load_dataset("reviews"); train, test = ds["train"].to_pandas(), ds["test"].to_pandas()',
        "ds = Dataset.from_pandas(rows); train, test = ds.select(range(900)), ds.select(range(900, 999))",
    ],
)
def test_each_way_to_get_two_sides(sides):
    code = """
        words = TfidfVectorizer()
        model = SVC().fit(words.fit_transform(train["text"]), train["label"])
        model.score(words.transform(test["text"]), test["label"])
        model.score(words.fit_transform(test["text"]), test["label"])  # expect
    """
    check("fit-on-test", sides, code)


def test_a_statistic_passes_through_map():
    code = """
        ds = load_dataset("houses", split="train")
        centre = np.mean(ds["area"])  # expect
        parts = ds.map(lambda row: {"area": row["area"] - centre}).train_test_split(test_size=0.2)
        train, test = parts["train"].to_pandas(), parts["test"].to_pandas()
        Ridge().fit(train[["area"]], train["price"]).score(test[["area"]], test["price"])
    """
    check("statistic-before-split", code)


@pytest.mark.parametrize(
    ("training", "mark"),
    [
        ("ds", "  # expect"),
        ('concatenate_datasets([parts["train"], parts["test"]])', "  # expect"),
        ('parts["train"]', ""),
    ],
)
def test_a_trainer_that_saw_its_test_rows(training, mark):
    code = f"""
        ds = load_dataset("reviews", split="train").map(lambda batch: tokenizer(batch["text"]), batched=True)
        parts = ds.train_test_split(test_size=0.2)
        trainer = Trainer(model=model, train_dataset={training}, eval_dataset=parts["test"])
        trainer.train()
        print(trainer.evaluate()){mark}
    """
    check("train-test-overlap", code)


@pytest.mark.parametrize(("watched", "mark"), [("test", "  # expect"), ("validation", "")])
def test_a_checkpoint_chosen_on_the_test_split(watched, mark):
    code = f"""
        ds = load_dataset("reviews").rename_column("label", "labels")
        settings = TrainingArguments("out", load_best_model_at_end=True)
        trainer = Trainer(model, settings, train_dataset=ds["train"], eval_dataset=ds["{watched}"])
        trainer.train(){mark}
        print(trainer.evaluate(ds["test"]))
    """
    check("tuned-on-test", code)


def test_an_ordinary_fine_tuning_script_is_clean():
    code = """
        raw = load_dataset("reviews").filter(lambda row: row["label"] >= 0)
        parts = raw["train"].train_test_split(test_size=0.1, seed=1)
        ds = DatasetDict({"train": parts["train"], "validation": parts["test"], "test": raw["test"]})
        ds = ds.map(lambda batch: {"labels": batch["label"]}, remove_columns=["text"])
        ds.set_format("torch")
        small = ds["train"].shuffle(seed=1).select(range(1000))
        trainer = Trainer(model=model, train_dataset=small, eval_dataset=ds["validation"])
        trainer.train()
        output = trainer.predict(ds["test"])
        print(accuracy_score(output.label_ids, output.predictions.argmax(-1)))
    """
    for family in ("MLM1", "MLM2", "MLM3", "MLM4", "MLM5"):
        check(family, code)


@pytest.mark.parametrize("trainer", ["Weighted", "SFTTrainer"])
@pytest.mark.parametrize(("watched", "mark"), [("train", "  # expect"), ("test", "")])
def test_a_trainer_whose_sets_an_option_may_shorten(trainer, watched, mark):
    code = f"""
        import options
        from trl import SFTTrainer
        class Weighted(Trainer): pass
        first, second = load_dataset("reviews", split="train"), load_dataset("reviews", split="{watched}")
        if options.most:
            first = first.select(range(options.most))
        trainer = {trainer}(model=model, train_dataset=first, eval_dataset=second)
        trainer.train()
        print(trainer.evaluate()){mark}
    """
    check("train-test-overlap", code)


def test_an_added_column_keeps_the_rows():
    code = """
        ds = load_dataset("houses", split="train")
        parts = ds.train_test_split(test_size=0.2)
        trainer = Trainer(model=model, train_dataset=ds.add_column("id", ids), eval_dataset=parts["test"])
        trainer.train()
        print(trainer.evaluate())  # expect
    """
    check("train-test-overlap", code)
