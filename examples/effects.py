"""Runs each pair in `pairs/`, and prints the score that the wrong script reports beside the honest one."""

import argparse
import runpy
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

PAIRS = Path(__file__).parent / "pairs"


class Mistake(NamedTuple):
    folder: str
    title: str
    rule: str


class Effect(NamedTuple):
    mistake: Mistake
    reported: list[float]
    honest: list[float]


MISTAKES = [
    Mistake("selection_on_noise", "Selection on noise before CV", "fit-before-cv"),
    Mistake("shuffled_random_walk", "A shuffled random walk", "random-split-on-time"),
    Mistake("patients_on_both_sides", "Patients on both sides", "random-split-on-groups"),
    Mistake("smote_before_split", "SMOTE before the split", "resample-before-split"),
    Mistake("scaler_refitted", "A scaler refitted on drifted data", "fit-on-test"),
    Mistake("target_left_in", "The target left in", "target-as-feature"),
    Mistake("tuned_on_test", "Tuning on the test set", "tuned-on-test"),
    Mistake("pca_drops_the_signal", "PCA that drops the signal", "unchecked-pca"),
]
IN_NETWORKS = [
    Mistake("network_across_folds", "One network for all folds", "model-reused-across-folds"),
    Mistake("softmax_of_one_output", "The softmax of one output", "softmax-axis"),
    Mistake("loss_broadcast", "A loss that broadcasts", "broadcast-loss"),
    Mistake("layers_in_a_list", "Layers in a plain list", "unregistered-layers"),
]


def scores(script, seeds):
    experiment = runpy.run_path(str(script))["experiment"]
    return [float(experiment(seed)) for seed in range(seeds)]


def measure(mistake, seeds):
    folder = PAIRS / mistake.folder
    return Effect(mistake, scores(folder / "wrong.py", seeds), scores(folder / "right.py", seeds))


def table(effects):
    """Markdown that also reads well at a terminal."""
    rows = [["Mistake", "Rule", "Reported", "Honest", "Gap ± s.d."]]
    for mistake, reported, honest in effects:
        gaps = [high - low for high, low in zip(reported, honest, strict=True)]
        means = [f"{fmean(each):.2f}" for each in (reported, honest)]
        rows.append([mistake.title, f"`{mistake.rule}`", *means, f"{fmean(gaps):+.2f} ± {stdev(gaps):.2f}"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def plot(effects, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    for row, (_, reported, honest) in enumerate(effects):
        axes.plot([fmean(honest), fmean(reported)], [row, row], color="#999999", zorder=1)
        for values, colour, marker, shift, label in [
            (honest, "#0072b2", "o", 0.24, "honest"),
            (reported, "#d55e00", "D", -0.24, "reported by the wrong script"),
        ]:
            axes.scatter(values, [row + shift] * len(values), s=25, color=colour, alpha=0.4, marker="|")
            axes.scatter(fmean(values), row, s=60, color=colour, marker=marker, label=None if row else label)
    axes.axvline(0.5, color="#bbbbbb", linestyle=":", zorder=0)
    axes.set_yticks(range(len(effects)), [effect.mistake.title for effect in effects])
    axes.invert_yaxis()
    axes.set_xlabel("Accuracy: the mean, and a tick for each seed (0.5 is a coin toss)")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="data sets to average over (default: 20)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the result")
    parser.add_argument("--networks", action="store_true", help="run the pairs that need PyTorch instead")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("a spread needs at least 2 seeds")
    effects = [measure(mistake, options.seeds) for mistake in (IN_NETWORKS if options.networks else MISTAKES)]
    print(table(effects))
    if options.plot:
        plot(effects, options.plot)


if __name__ == "__main__":
    main()
