from collections.abc import Iterator

from mlmistakes_lint.api import Call, Flow, Loaded, Problem, Rule, Saved, meanings, spelled


class MachineSpecificPath(Rule):
    name = "machine-specific-path"
    code = "MLM913"
    level = "note"
    summary = "Data is read from or written to one person's home folder or drive."
    why = """
        The code fails on every other machine, so nobody else can check the result without editing it first.
    """
    repair = """
        Use a path relative to the project, or take the folder from an option or an environment variable.
    """
    ignore_when = """
        The code is a private scratch file.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("/Users/me/Desktop/churn/customers.csv")
    """
    right = """
        import pandas as pd

        df = pd.read_csv("data/customers.csv")
    """
    triggers = ("/home/", "/Users/", ":\\", *[f"{drive}:/" for drive in "CDEFGHcdefgh"])

    def check(self, flow: Flow) -> Iterator[Problem]:
        accesses = {event.site for event in (*flow.all(Loaded), *flow.all(Saved))}
        for call in flow.all(Call):
            for value in call.arguments if call.site in accesses else ():
                if folder := meanings.personal_folder(spelled(value), call.site.block.source):
                    yield Problem(
                        call.site,
                        f"`{call.site.brief}` uses a path under `{folder}`, which exists on one machine "
                        "only; make it relative to the project, or a setting",
                        cause=folder,
                    )
