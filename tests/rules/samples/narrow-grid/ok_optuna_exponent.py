import optuna
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
def objective(trial):
    return cross_val_score(SVC(C=10 ** trial.suggest_float("C", 1, 2.5)), X, y).mean()
optuna.create_study(direction="maximize").optimize(objective, n_trials=9)
