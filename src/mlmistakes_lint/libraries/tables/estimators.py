"""What fitted estimators and scoring functions say about columns."""

COLUMN_SCORES = "chi2 f_classif f_regression r_regression mutual_info_classif mutual_info_regression".split()

SELECTING_ATTRIBUTES = frozenset(
    """feature_importances_ coef_ scores_ pvalues_ ranking_ support_ variances_ k_feature_names_
    k_feature_idx_ get_support get_feature_names_out""".split()
)
"""What a fitted estimator says about the worth of each column."""

FITTED_ATTRIBUTES = frozenset("mean_ scale_ var_ statistics_ data_min_ data_max_ components_".split())


FOLD_SCORES = frozenset("mse_path_ cv_values_ cv_results_ cv_scores_".split())
"""What a model that cross-validates by itself keeps of its scores."""
