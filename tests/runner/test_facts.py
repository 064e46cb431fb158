import os

from mlmistakes_lint.project.index.facts import Facts


class Shelf(dict):
    load, save = dict.get, dict.__setitem__

    def __bool__(self):
        return True


def test_every_kind_of_fact_is_stored_however_many_a_run_holds(tmp_path):
    path = tmp_path / "train.py"
    path.write_text("x = 1\n")
    os.utime(path, (0, 0))
    shelf = Shelf()
    facts = Facts(tmp_path, {}, shelf)
    for kind in range(100):
        facts.get(str(kind), path, lambda source: "known")
    facts.flush()
    assert [[fact for _, fact in table.values()] for table in shelf.values()] == [["known"]] * 100
