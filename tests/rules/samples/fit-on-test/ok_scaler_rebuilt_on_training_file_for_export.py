import joblib
import numpy as np
import pandas as pd
import tensorflow as tf
from sklearn.preprocessing import StandardScaler
X = pd.read_parquet("payments.parquet").values  # the table that the network was trained on
sc = StandardScaler().fit(X)
joblib.dump(sc, "scaler.joblib")
Z = sc.transform(X)
net = tf.keras.models.load_model("autoencoder.keras")
err = np.mean(np.square(Z - net.predict(Z)), axis=1)
joblib.dump(np.percentile(err, 95), "cutoff.joblib")
