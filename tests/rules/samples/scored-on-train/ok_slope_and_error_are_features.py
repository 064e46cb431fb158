from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error


def slope_features(frequencies, power):
    line = LinearRegression().fit(frequencies, power)
    return line.coef_, mean_squared_error(power, line.predict(frequencies))
