import re
from collections.abc import Iterator

from mlmistakes_lint.api import Call, Flow, Loaded, Problem, Rule, Saved, Thing, Value, text_of

_PERSONAL = re.compile(r"(?:/home/|/Users/|[A-Za-z]:/+[Uu]sers/+|/mnt/[a-z]/Users/)([^/\0]+)/|[A-Za-z]:/")
_SHARED_ACCOUNTS = frozenset("jovyan jupyter ubuntu runner ec2-user sagemaker-user vscode app Shared".split())
"""Home folders that are the same on every copy of an image."""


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
        reported = set()
        for call in flow.all(Call):
            for value in call.arguments if call.site in accesses else ():
                found = _PERSONAL.match(_spelled(value))
                if not found or found[1] in _SHARED_ACCOUNTS or found[0] in reported:
                    continue
                # A path that is built from `__file__` starts in the home folder of whoever runs it.
                own = flow.source.path.as_posix().startswith(found[0])
                if not own or found[0] in re.sub(r"\\+", "/", call.site.block.source.code):
                    reported.add(found[0])
                    yield Problem(
                        call.site,
                        f"`{call.site.brief}` uses a path under `{found[0]}`, which exists on one machine "
                        "only; make it relative to the project, or a setting",
                    )


def _spelled(value: Value) -> str:
    """The path in a string, or behind an open file."""
    if isinstance(value, Thing) and value.made:
        value = value.made.receiver or value.made.arg(0, "file") or value
    return text_of(value).replace("\\", "/")
