import pandas as pd

readings = pd.read_csv("readings.csv")
by_sensor = dict(tuple(readings.groupby("sensor")))
for sensor, rows in by_sensor.items():
    rows.drop_duplicates()  # expect
    rows.to_csv(f"{sensor}.csv")
