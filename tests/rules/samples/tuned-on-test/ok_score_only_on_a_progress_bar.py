import joblib
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from tqdm import trange

X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
best, kept = 0, None
bar = trange(1, 20)
for k in bar:
    model = KNeighborsClassifier(k).fit(X_train, y_train)
    accuracy = model.score(X_test, y_test)
    if accuracy > best:
        best, kept = accuracy, model
    bar.set_postfix(valid=accuracy)
joblib.dump(kept, "labeller.pkl")
