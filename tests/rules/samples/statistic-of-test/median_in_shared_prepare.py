def prepare(df):
    X = df[["amount", "income"]].copy()
    return X.fillna(X.median())  # expect
def predict(model, df):
    return model.predict(prepare(df))
