import store
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score

saved = store.load("survey")
light, wealth = saved["light"], saved["wealth"]
first, second = [], []
for village in store.villages():
    first.extend(store.early(village))
    second.extend(store.late(village))
train_light, test_light = light[first], light[second]
model = Ridge().fit(train_light, wealth[first])
print(r2_score(wealth[second], model.predict(test_light)))
