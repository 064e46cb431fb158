"""Searches for settings, the spaces that they draw from, and the settings themselves."""

GRIDS = {
    "sklearn.GridSearchCV": "param_grid",
    "sklearn.HalvingGridSearchCV": "param_grid",
    "sklearn.RandomizedSearchCV": "param_distributions",
    "sklearn.HalvingRandomSearchCV": "param_distributions",
    "optuna.OptunaSearchCV": "param_distributions",
    "skopt.BayesSearchCV": "search_spaces",
}
"""Each takes an estimator, and then its space under this name."""

PATHS = {
    "sklearn.RidgeCV": (0, "alphas"),
    "sklearn.RidgeClassifierCV": (0, "alphas"),
    "sklearn.LassoCV": (None, "alphas"),
    "sklearn.ElasticNetCV": (None, "alphas"),
    "sklearn.LogisticRegressionCV": (None, "Cs"),
}
"""Models that search one setting of their own, with the position and the name of its values."""

DISTRIBUTIONS = {
    **dict.fromkeys(("scipy.loguniform", "scipy.reciprocal", "sklearn.loguniform"), ("a", "b")),
    "scipy.uniform": ("loc", "scale"),
    "numpy.arange": ("start", "stop"),
    **dict.fromkeys(
        """scipy.randint numpy.randint numpy.uniform skopt.Real skopt.Integer optuna.FloatDistribution
        optuna.IntDistribution optuna.UniformDistribution optuna.LogUniformDistribution
        optuna.IntUniformDistribution""".split(),
        ("low", "high"),
    ),
}
"""The names of their first two arguments."""

DRAWS = {
    **dict.fromkeys(
        "suggest_float suggest_int suggest_uniform suggest_loguniform suggest_discrete_uniform".split(),
        ("low", "high"),
    ),
    "suggest_categorical": ("choices",),
    **dict.fromkeys(("Int", "Float"), ("min_value", "max_value")),
    "Choice": ("values",),
}
"""The methods of an Optuna trial and of Keras Tuner's `hp`, with the arguments that follow the name."""

LEARNING_RATES = frozenset("learning_rate learning_rate_init learn_rate lr eta eta0 stepSize".split())
TREE_COUNTS = frozenset("n_estimators num_boost_round num_iterations iterations num_trees numTrees".split())
PENALTIES = frozenset(
    "C Cs alpha alphas reg_alpha reg_lambda lambda_l1 lambda_l2 l2_leaf_reg weight_decay regParam".split()
)
SCALES = LEARNING_RATES | TREE_COUNTS | PENALTIES | {"gamma", "var_smoothing"}
"""Settings whose effect goes by their order of magnitude."""

SHARES = frozenset([("sklearn.LabelSpreading", "alpha")])
"""Settings that have the name of a scale, and lie between 0 and 1."""

TRIGGERS = (
    *(
        "SearchCV",
        "ParameterGrid",
        "ParameterSampler",
        "ParamGridBuilder",
        "suggest_",
        ".Int(",
        ".Float(",
        ".Choice(",
    ),
    *(name.partition(".")[2] for name in PATHS),
)
"""For `Rule.triggers`: a program holds no search without one of these."""


HOUSEKEEPING = frozenset(
    """random_state seed random_seed n_jobs nthread thread_count verbose verbosity silent logging_level
    max_iter probability solver use_label_encoder eval_metric objective""".split()
)
"""Settings that nobody tunes."""
