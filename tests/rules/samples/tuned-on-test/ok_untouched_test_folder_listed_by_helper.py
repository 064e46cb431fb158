import os
import pandas as pd
import tensorflow as tf
from tensorflow import keras
def files(folder):
    found = []
    for name in sorted(os.listdir(folder)):
        found.append(os.path.join(folder, name))
    return found
train_df = pd.concat([pd.DataFrame({"f": files("img/train/a"), "y": 0}), pd.DataFrame({"f": files("img/train/b"), "y": 1})])
val_df = pd.concat([pd.DataFrame({"f": files("img/val/a"), "y": 0}), pd.DataFrame({"f": files("img/val/b"), "y": 1})])
test_df = pd.concat([pd.DataFrame({"f": files("img/test/a"), "y": 0}), pd.DataFrame({"f": files("img/test/b"), "y": 1})])
train_ds = tf.data.Dataset.from_tensor_slices((train_df["f"], train_df["y"])).batch(8)
val_ds = tf.data.Dataset.from_tensor_slices((val_df["f"], val_df["y"])).batch(8)
test_ds = tf.data.Dataset.from_tensor_slices((test_df["f"], test_df["y"])).batch(8)
net = keras.Sequential([keras.layers.Dense(1)])
net.fit(train_ds, validation_data=val_ds, callbacks=[keras.callbacks.EarlyStopping()])
print(net.evaluate(val_ds))
print(net.evaluate(test_ds))  # an untouched set exists, and is scored
