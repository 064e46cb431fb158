import warehouse
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

homes = warehouse.read()
final = homes.sample(frac=0.2)
homes = homes.drop(final.index)
check = homes.sample(frac=0.2)
homes = homes.drop(check.index)
model = Ridge().fit(homes[["area"]], homes["price"])
print(mean_squared_error(check["price"], model.predict(check[["area"]])))
