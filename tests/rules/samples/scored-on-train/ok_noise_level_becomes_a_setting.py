from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import mean_squared_error
from solver import Solver


def solve(X, y, settings):
    forest = ExtraTreesRegressor().fit(X, y)
    settings.update({"noise": mean_squared_error(y, forest.predict(X))})
    Solver(**settings).run()
