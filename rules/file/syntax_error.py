from mlmistakes_lint.api import Rule


class SyntaxErrorRule(Rule):
    """The runner raises this one: it is about the text, not the flow."""

    name = "syntax-error"
    code = "MLM001"
    level = "error"
    summary = "A file or cell that has to be analysed is not Python 3."
    why = """
        Code that does not parse cannot be checked, so a clean result would say nothing about it. In a
        notebook the other cells are still checked, without the names that the broken cell binds. Code whose
        only fault is the `print` statement of Python 2 is checked all the same.
    """
    repair = "Correct the syntax. If the cell holds notes or output, make it a markdown cell."
    ignore_when = """
        The file is a template or Python 2 that you keep for reference. Exclude it. Under a path such as
        `{{ cookiecutter.name }}/`, a placeholder gets only a notice.
    """
    wrong = """
        from sklearn.linear_model import Ridge

        model = Ridge().fit(X_train, y_train)
        print "R2:", model.score(X_test, y_test)
    """
    right = """
        from sklearn.linear_model import Ridge

        model = Ridge().fit(X_train, y_train)
        print("R2:", model.score(X_test, y_test))
    """
