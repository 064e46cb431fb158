from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Fit,
    Flow,
    Guess,
    Listed,
    Prediction,
    Problem,
    Rows,
    Rule,
    is_only_drawn,
    naming,
    stored_weights,
    story,
    triggers,
)


class UnorderedVocabulary(Rule):
    name = "unordered-vocabulary"
    code = "MLM309"
    level = "error"
    summary = "Ids come from the order of a set of strings, and weights are saved or loaded without them."
    why = """
        Python hashes strings differently in each process, so the set comes in another order on the next run.
        The saved weights then belong to other words or classes. The sizes match, so nothing raises: the
        model that was good yesterday gives nonsense.
    """
    repair = """
        Number `sorted(set(...))`, or save the mapping with the weights and load both.
    """
    ignore_when = """
        `PYTHONHASHSEED` is set before every run, or the weights are only read by the process that wrote them.
    """
    wrong = """
        import torch

        text = open("plays.txt").read()
        ids = {letter: number for number, letter in enumerate(set(text))}
        model = torch.nn.Embedding(len(ids), 16)
        model.load_state_dict(torch.load("plays.pt"))
        print(model(torch.tensor([ids[letter] for letter in "to be"])))
    """
    right = wrong.replace("set(text)", "sorted(set(text))")
    triggers = (
        *triggers.MODELLING,
        "state_dict(",
        "_weights(",
        "load_model(",
        "torch.load(",
        "torch.save(",
        "Checkpoint",
    )

    def check(self, flow: Flow) -> Iterator[Problem]:
        for order in flow.all(Listed):
            if not order.numbered or order.fixed or order.of_text is False or is_only_drawn(flow, order):
                continue
            if not (order.of_text or naming.speaks_of_text(order.made, order.site, order.numbered)):
                continue
            if stored := next((each for each in stored_weights(flow) if each.can_meet(order)), None):
                yield Problem(
                    order.site,
                    f"`{order.site.brief}` orders strings differently in each run, so the weights of "
                    f"`{stored.site.brief}` belong to other ids; sort the set, or save the ids too",
                    story(
                        Rows(),
                        (order, "the ids take the order of a set"),
                        (stored, "the weights outlive the run, and the ids do not"),
                    ),
                    basis=_guesses(flow, order),
                )


def _guesses(flow: Flow, order: Listed) -> Basis:
    tables = [each.features for each in flow.all(Prediction)]
    tables += [table for fit in flow.all(Fit) for table in (fit.features, fit.labels) if table]
    known = {
        "this set holds strings, as its names say": order.of_text,
        "these are the ids that the model works with": any(order in each.columns.marks for each in tables),
    }
    return tuple(Guess(order.site, what) for what, shown in known.items() if not shown)
