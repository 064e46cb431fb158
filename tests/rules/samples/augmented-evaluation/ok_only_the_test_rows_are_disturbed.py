import keras
from tensorflow.keras.preprocessing.image import ImageDataGenerator

training = ImageDataGenerator().flow_from_directory("leaves/train")
turned = ImageDataGenerator(rotation_range=30).flow_from_directory("leaves/test")
model = keras.Sequential([keras.layers.Flatten(), keras.layers.Dense(5, activation="softmax")])
model.compile("adam", "categorical_crossentropy")
model.fit(training)
print("when the leaves are turned", model.evaluate(turned))
