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
    "streamlit in columns": LOADED
    + """
        import streamlit as st
        left, right = st.columns(2)
        rows = [[left.number_input("Income"), right.slider("Debt", 0, 9000)]]
        st.write(model.predict(scaler.transform(rows)))
    """,
    "a prompt": LOADED
    + """
        rows = [[float(input("Income: ")), float(input("Debt: "))]]
        print(model.predict(scaler.transform(rows)))
    """,
    "a view of another framework": LOADED
    + """
        def score(request):
            rows = [[float(request.POST["income"]), float(request.POST["debt"])]]
            return model.predict(scaler.transform(rows))
    """,
    "a table that is flattened": LOADED
    + """
        from flask import request

        def score():
            rows = pd.json_normalize([request.json])
            return model.predict(scaler.transform(rows))
    """,
    "files that were moved": """
        scaler, model = joblib.load("static/scaler.joblib"), joblib.load("static/model.joblib")
        rows = pd.read_csv("applications.csv")[["income", "debt"]]
        print(model.predict(scaler.transform(rows)))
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


def with_app(name):
    return {**TRAINING, "src/web/main.py" if "moved" in name else "app/main.py": APPS[name]}


@pytest.mark.parametrize("app", APPS)
def test_the_right_app_is_silent(tmp_path, app):
    assert reported(tmp_path, with_app(app)) == []


@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize(
    ("new", "rule"), [("rows", "inconsistent-preprocessing"), ("scaler.fit_transform(rows)", "fit-on-test")]
)
def test_a_planted_mistake_is_found(tmp_path, app, new, rule):
    assert planted(tmp_path, with_app(app), "scaler.transform(rows)", new) == {rule}


def test_a_file_of_the_same_name_in_another_project_is_another_model(tmp_path):
    app = APPS["files that were moved"].replace("scaler.transform(rows)", "rows")
    assert reported(tmp_path, {**TRAINING, "other/web/main.py": app}) == []
    assert reported(tmp_path, {**TRAINING, "src/web/main.py": app, "src/loans/use.py": LOADED}) == []


def test_fields_that_were_computed_may_be_scaled(tmp_path):
    view = """
        def score(income, debt):
            return model.predict([[(income - 4e4) / 1e4, debt / 900]])
    """
    assert reported(tmp_path, {**TRAINING, "app/main.py": LOADED + view}) == []


def test_a_booster_that_loads_its_trees_gets_new_rows(tmp_path):
    job = """
        from xgboost import XGBClassifier
        model = XGBClassifier()
        model.load_model("trees.json")
        model.predict(StandardScaler().fit_transform(pd.read_csv("today.csv")))
    """
    assert [rule for rule, _ in reported(tmp_path, {"job.py": job})] == ["fit-on-test"]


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


def test_the_fields_of_a_row_are_taken_to_be_raw(tmp_path):
    window = "\n        def score(form):\n            return model.predict([[form.income(), form.debt()]])"
    assert (
        reported(tmp_path, {**TRAINING, "app/main.py": LOADED + window})[0][0] == "inconsistent-preprocessing"
    )


def test_a_table_that_is_sent_is_not_scaled_by_itself(tmp_path):
    app = APPS["flask with JSON"]
    new = "(rows - rows.mean()) / rows.std()"
    assert planted(tmp_path, {"app/main.py": app}, "scaler.transform(rows)", new) == {"statistic-of-test"}


def test_a_router_gets_the_state_of_the_app_that_includes_it(tmp_path):
    files = {
        "app/main.py": """
            from fastapi import FastAPI
            from app.routes import router

            async def lifespan(app):
                app.state.model = joblib.load("models/model.joblib")
                yield

            app = FastAPI(lifespan=lifespan)
            app.include_router(router)
        """,
        "app/routes.py": """
            from fastapi import APIRouter, Request
            router = APIRouter()

            @router.post("/score")
            def score(applicant: dict, request: Request):
                return request.app.state.model.predict(pd.DataFrame([applicant])).tolist()
        """,
    }
    assert [rule for rule, _ in reported(tmp_path, TRAINING | files)] == ["inconsistent-preprocessing"]


def test_a_wrapper_for_mlflow_is_run_with_its_context(tmp_path):
    files = {
        "train.py": """
            import mlflow
            table = pd.read_csv("loans.csv")
            scaler = StandardScaler()
            model = LogisticRegression().fit(scaler.fit_transform(table[["debt"]]), table["repaid"])
            joblib.dump(model, "model.joblib")

            class Wrapper(mlflow.pyfunc.PythonModel):
                def load_context(self, context):
                    self.model = joblib.load(context.artifacts["model"])

                def predict(self, context, rows):
                    return self.model.predict(scaler.transform(rows))

            info = mlflow.pyfunc.log_model("m", python_model=Wrapper(), artifacts={"model": "model.joblib"})
            print(mlflow.pyfunc.load_model(info.model_uri).predict(pd.read_csv("today.csv")))
        """
    }
    assert reported(tmp_path, files) == []
    assert planted(tmp_path, files, "scaler.transform(rows)", "rows") == {"inconsistent-preprocessing"}
