"""The packages that are described, and what unbound names are taken to be."""

DESCRIBED = frozenset(
    """sklearn pandas numpy scipy polars imblearn category_encoders xgboost lightgbm catboost statsmodels
    keras tensorflow torch torchvision optuna datasets mlxtend feature_engine umap skopt pyspark
    prophet sktime darts""".split()
)

ALIASES = {
    "tensorflow.keras": "keras",
    "tensorflow.python.keras": "keras",
    "tf_keras": "keras",
    "scikeras": "keras",
    "optuna.integration.lightgbm": "lightgbm",
    "optuna_integration.lightgbm": "lightgbm",
    "modin.pandas": "pandas",
    "pyspark.pandas": "pandas",
    "pyspark.mllib": "mllib",
    "fbprophet": "prophet",
    "dask.dataframe": "pandas",
    "dask.array": "numpy",
    "dask_ml": "sklearn",
    "cudf": "pandas",
    "cupy": "numpy",
    "jax.numpy": "numpy",
    "cuml": "sklearn",
    "sklearn.externals.joblib": "joblib",
    "cPickle": "pickle",
    "_pickle": "pickle",
    "dill": "pickle",
    "cloudpickle": "pickle",
    "pylab": "matplotlib",
    "tqdm_notebook": "tqdm",
}
"""Import prefixes that behave like another package."""

CONVENTIONAL = {
    "pd": "pandas",
    "np": "numpy",
    "pl": "polars",
    "tf": "tensorflow",
    "nn": "torch.nn",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "xgb": "xgboost",
    "lgb": "lightgbm",
    "spark": "pyspark.session",
    "display": "IPython.display.display",
    "metrics": "sklearn.metrics",
    "preprocessing": "sklearn.preprocessing",
    **{name: name for name in ("os", "torch", "keras", "sklearn", "joblib", "pickle")},
}

REQUEST = "flask.request."
"""What is reached through this is sent by a client."""

FORMS = ("POST", "GET")
"""So are these attributes of the request that a Django view is given."""

ARRAYS = frozenset("numpy torch tensorflow keras scipy pandas math statistics builtins polars".split())
"""Their functions mean what the method of the same name means: `np.mean(x)` is `x.mean()`."""

PLOTTING = frozenset("matplotlib seaborn plotly altair bokeh missingno scikitplot yellowbrick".split())
AXES_METHODS = frozenset(
    f".{name}"
    for name in "set_xlim set_ylim set_xticks set_yticks axhline axvline imshow matshow set_clim".split()
)
SHOWING = PLOTTING | {"IPython", "logging", "warnings", "streamlit", "shap", "eli5", "mlflow", "wandb"}
"""They look at data and hand none of it back to a model."""
