import pandas as pd, statsmodels.api as sm
from ISLP.models import ModelSpec, sklearn_sm
cars = pd.read_csv("cars.csv")
model = sklearn_sm(sm.OLS, ModelSpec(["weight"]))
model.fit(cars, cars["mpg"])
