import numpy as np
from sklearn.metrics import roc_auc_score
from xgboost import XGBClassifier
def widen(X):
    return X.reshape(len(X), -1)
def learn(X_train, y_train, X_val, y_val):
    m = XGBClassifier(early_stopping_rounds=5)
    m.fit(widen(X_train), y_train, eval_set=[(widen(X_val), y_val)])
    print(roc_auc_score(y_val, m.predict_proba(widen(X_val))[:, 1]))
    return m
def assess(m, X_test, y_test):
    print(roc_auc_score(y_test, m.predict_proba(widen(X_test))[:, 1]))
X_train = np.random.randn(90, 3, 4)
y_train = (np.random.random(90) > 0.5).astype(int)
X_val = np.random.randn(90, 3, 4)
y_val = (np.random.random(90) > 0.5).astype(int)
X_test = np.random.randn(90, 3, 4)
y_test = (np.random.random(90) > 0.5).astype(int)
assess(learn(X_train, y_train, X_val, y_val), X_test, y_test)
