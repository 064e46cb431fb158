import pytest
from planting import planted, reported

TRAINING = {
    "src/loans/__init__.py": "",
    "src/loans/train.py": """
        import mlflow

        def main():
            table = pd.read_csv("data/loans.csv")
            X_train, X_test, y_train, y_test = train_test_split(table[["income", "debt"]], table["repaid"])
            scaler = StandardScaler().fit(X_train)
            model = LogisticRegression().fit(scaler.transform(X_train), y_train)
            print(model.score(scaler.transform(X_test), y_test))
            joblib.dump(scaler, "models/scaler.joblib")
            joblib.dump(model, "models/model.joblib")
            with mlflow.start_run() as run:
                mlflow.sklearn.log_model(model, "classifier")
                mlflow.register_model(f"runs:/{run.info.run_id}/classifier", "repayment")

        if __name__ == "__main__":
            main()
    """,
}
LOADED = """
        scaler, model = joblib.load("models/scaler.joblib"), joblib.load("models/model.joblib")"""
APPS = {
    "flask with JSON": LOADED
    + """
        from flask import Flask, request
        app = Flask(__name__)

        @app.route("/score", methods=["POST"])
        def score():
            rows = pd.DataFrame([request.get_json()])
            return model.predict(scaler.transform(rows)).tolist()
    """,
    "flask with a form": LOADED
    + """
        from flask import request

        def score():
            rows = np.array([float(each) for each in request.form.values()]).reshape(1, -1)
            return model.predict(scaler.transform(rows)).tolist()
    """,
    "streamlit": LOADED
    + """
        import streamlit as st
        income, debt = st.number_input("Income"), st.sidebar.slider("Debt", 0, 9000)
        if st.button("Score"):
            rows = pd.DataFrame({"income": [income], "debt": [debt]})
            st.write(model.predict(scaler.transform(rows)))
    """,
    "gradio": LOADED
    + """
        import gradio as gr

        def score(income, debt):
            rows = [[income, debt]]
            return model.predict(scaler.transform(rows))[0]

        gr.Interface(score, ["number", "number"], "label").launch()
    """,
    "fastapi with a lifespan": """
        from contextlib import asynccontextmanager
        from fastapi import FastAPI
        from pydantic import BaseModel
        kept = {}

        class Applicant(BaseModel):
            income: float
            debt: float

        @asynccontextmanager
        async def lifespan(app):
            kept["scaler"] = joblib.load("models/scaler.joblib")
            kept["model"] = joblib.load("models/model.joblib")
            yield
            kept["model"] = None

        app = FastAPI(lifespan=lifespan)

        @app.post("/score")
        async def score(applicant: Applicant):
            scaler, rows = kept["scaler"], pd.DataFrame([applicant.model_dump()])
            return kept["model"].predict(scaler.transform(rows)).tolist()
    """,
    "fastapi with a startup event and a dependency": """
        from fastapi import Depends, FastAPI
        app = FastAPI()
        scaler = None

        @app.on_event("startup")
        def start():
            global scaler
            scaler = joblib.load("models/scaler.joblib")

        def get_model():
            return joblib.load("models/model.joblib")

        @app.get("/score")
        def score(income: float, debt: float, model=Depends(get_model)):
            rows = np.array([[income, debt]])
            return model.predict(scaler.transform(rows)).tolist()
    """,
    "a row that is written out": LOADED
    + """
        applicant = {"income": 52000, "debt": 900}
        rows = pd.DataFrame([applicant])
        print(model.predict(scaler.transform(rows)))
    """,
    "columns that are written out": LOADED
    + """
        rows = pd.DataFrame({"income": [52000, 18000], "debt": [900, 0]})
        print(model.predict(scaler.transform(rows)))
    """,
    "a batch on a registered model": """
        import mlflow
        NAME = "repayment"
        scaler = joblib.load("models/scaler.joblib")
        model = mlflow.pyfunc.load_model(f"models:/{NAME}/Production")
        rows = pd.read_csv("data/applications.csv")[["income", "debt"]]
        print(model.predict(scaler.transform(rows)))
    """,
}


@pytest.mark.parametrize("app", APPS)
def test_the_right_app_is_silent(tmp_path, app):
    assert reported(tmp_path, {**TRAINING, "app/main.py": APPS[app]}) == []


@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize(
    ("new", "rule"), [("rows", "inconsistent-preprocessing"), ("scaler.fit_transform(rows)", "fit-on-test")]
)
def test_a_planted_mistake_is_found(tmp_path, app, new, rule):
    assert planted(tmp_path, {**TRAINING, "app/main.py": APPS[app]}, "scaler.transform(rows)", new) == {rule}


@pytest.mark.parametrize(
    "rows",
    [
        "[[(income - 5e4) / 2e4, (debt - 900) / 300]]",
        "shop.prepare([[income, debt]])",
        "np.array([[52000, 900]]) / 2e4",
        "[[0.3, -1.2]]",
    ],
)
def test_rows_that_may_have_been_scaled_in_another_way_are_not_judged(tmp_path, rows):
    app = (
        APPS["gradio"].replace("scaler.transform(rows)", rows).replace("import gradio", "import shop, gradio")
    )
    assert reported(tmp_path, {**TRAINING, "app/main.py": app}) == []


def test_an_app_may_train_on_what_it_is_sent(tmp_path):
    app = """
        import streamlit as st
        table = pd.read_csv(st.file_uploader("Table"))
        target = st.selectbox("Target", table.columns)
        X_train, X_test, y_train, y_test = train_test_split(table.drop(columns=[target]), table[target])
        scaler = StandardScaler()
        model = LogisticRegression().fit(scaler.fit_transform(X_train), y_train)
        st.write(model.score(scaler.transform(X_test), y_test))
    """
    assert reported(tmp_path, {"app.py": app}) == []
