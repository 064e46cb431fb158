import joblib
import pandas as pd
games = pd.read_csv("history.csv")
profile = pd.Series({"shots": float(games["shots"].iloc[-1]), "passes": games["passes"].sum() / games["minutes"].sum(), "cards": float(games["cards"].mean())})
shots = float(pd.to_numeric(profile.get("shots", 0), errors="coerce") or 0)
passes = float(pd.to_numeric(profile.get("passes", 0), errors="coerce") or 0)
row = pd.DataFrame([{"share": shots / (shots + passes + 1e-6), "games": len(games)}])
model = joblib.load("model.pkl")
print(model.predict_proba(row))
