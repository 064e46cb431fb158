import pytest
from planting import planted, reported

METAFLOW = {
    "flow.py": """
        from metaflow import FlowSpec, Parameter, step

        class Renewals(FlowSpec):
            target = Parameter("target", default="renewed")

            @step
            def start(self):
                table = pd.read_csv("policies.csv")
                X, y = table.drop(columns=[self.target]), table[self.target]
                self.X_train, self.X_test, self.y_train, self.y_test = train_test_split(X, y)
                self.next(self.plain, self.scaled)

            @step
            def plain(self):
                self.model = LogisticRegression().fit(self.X_train, self.y_train)
                self.next(self.compare)

            @step
            def scaled(self):
                scaler = StandardScaler()
                self.X_train = scaler.fit_transform(self.X_train)
                self.X_test = scaler.transform(self.X_test)
                self.model = LogisticRegression().fit(self.X_train, self.y_train)
                self.next(self.compare)

            @step
            def compare(self, inputs):
                self.merge_artifacts(inputs, include=["y_test"])
                print(inputs.plain.model.score(inputs.plain.X_test, self.y_test))
                print(inputs.scaled.model.score(inputs.scaled.X_test, self.y_test))
                self.next(self.end)

            @step
            def end(self):
                pass

        if __name__ == "__main__":
            Renewals()
    """
}
PREFECT = {
    "flow.py": """
        from prefect import flow, task

        @task(retries=2)
        def read(path):
            return pd.read_csv(path)

        @task
        def split(table):
            return train_test_split(table.drop(columns="late"), table["late"])

        @task
        def learn(X, y):
            return LogisticRegression().fit(X, y)

        @task
        def measure(model, X, y):
            return roc_auc_score(y, model.predict_proba(X)[:, 1])

        @flow(name="deliveries")
        def training(path: str = "deliveries.csv"):
            table = read.submit(path)
            X_train, X_test, y_train, y_test = split.submit(table).result()
            model = learn.with_options(name="learn").submit(X_train, y_train, wait_for=[table])
            print(measure(model, X_test, y_test))

        if __name__ == "__main__":
            training.serve(name="nightly")
    """
}
AIRFLOW = {
    "dags/retrain.py": """
        from airflow import DAG
        from airflow.operators.python import PythonOperator

        def prepare(folder, **context):
            train, test = train_test_split(pd.read_csv("/data/claims.csv"))
            train.to_csv(f"{folder}/a.csv")
            test.to_csv(f"{folder}/b.csv")
            context["ti"].xcom_push(key="learning", value=f"{folder}/a.csv")
            context["ti"].xcom_push(key="judging", value=f"{folder}/b.csv")

        def learn(ti):
            rows = pd.read_csv(ti.xcom_pull(task_ids="prepare", key="learning"))
            scaler = StandardScaler().fit(rows[["sum", "age"]])
            model = LogisticRegression().fit(scaler.transform(rows[["sum", "age"]]), rows["fraud"])
            joblib.dump((scaler, model), "/models/claims.joblib")
            return "/models/claims.joblib"

        def measure(path, **context):
            scaler, model = joblib.load(path)
            new = pd.read_csv(context["task_instance"].xcom_pull(key="judging"))
            print(model.score(scaler.transform(new[["sum", "age"]]), new["fraud"]))

        with DAG("retrain") as dag:
            first = PythonOperator(task_id="prepare", python_callable=prepare, op_args=["/runs/{{ ds }}"])
            second = PythonOperator(task_id="learn", python_callable=learn)
            third = PythonOperator(
                task_id="measure",
                python_callable=measure,
                op_kwargs={"path": "{{ ti.xcom_pull(task_ids='learn') }}"},
            )
            first >> second >> third
    """
}
PROJECTS = {"metaflow": METAFLOW, "prefect": PREFECT, "airflow": AIRFLOW}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_right_project_is_silent(tmp_path, name):
    assert reported(tmp_path, PROJECTS[name]) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("metaflow", "table.drop(columns=[self.target])", "table.copy()", "target-as-feature"),
        ("metaflow", "scaler.transform(self", "scaler.fit_transform(self", "fit-on-test"),
        ("metaflow", "inputs.scaled.X_test", "inputs.plain.X_test", "inconsistent-preprocessing"),
        ("prefect", 'table.drop(columns="late")', "table", "target-as-feature"),
        ("prefect", "predict_proba(X)[:, 1]", "predict(X)", "auc-on-labels"),
        ("prefect", "model, X_test, y_test", "model, X_train, y_train", "scored-on-train"),
        ("airflow", "scaler.transform(new", "scaler.fit_transform(new", "fit-on-test"),
        ("airflow", "scaler.transform(new", "np.asarray(new", "inconsistent-preprocessing"),
        ("airflow", 'pull(key="judging")', 'pull(key="learning")', "scored-on-train"),
    ],
)
def test_a_planted_mistake_is_found(tmp_path, name, old, new, rule):
    assert planted(tmp_path, PROJECTS[name], old, new) == {rule}
