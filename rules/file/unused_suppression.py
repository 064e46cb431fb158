from mlmistakes_lint.api import Rule


class UnusedSuppression(Rule):
    """The runner raises this one, once every file's findings are known."""

    name = "unused-suppression"
    code = "MLM002"
    level = "note"
    summary = "An ignore comment silences nothing, or names no known rule."
    why = """
        A comment that outlives its finding hides the next real mistake in that statement, and a misspelt
        or misplaced one never worked. Those that cannot work are reported by default, the others once this
        rule is selected. A comment for a rule that did not run is not judged.
    """
    repair = "Delete the comment, correct the rule's name, or move the comment to the end of its statement."
    ignore_when = "The comment names the rule of a plug-in that is not installed here."
    wrong = """
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(X_train)  # mlmistakes: ignore[fit-on-tset]
    """
    right = """
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(X_train)
    """
