"""Metrics. Each takes the truth first and the prediction second."""

SYMMETRIC = frozenset(
    """accuracy_score mean_squared_error mean_absolute_error root_mean_squared_error mean_squared_log_error
    root_mean_squared_log_error median_absolute_error max_error hamming_loss zero_one_loss
    cohen_kappa_score matthews_corrcoef f1_score jaccard_score""".split()
)
"""Swapping the arguments changes nothing (for `f1_score` and `jaccard_score`, unless weighted)."""

RANKING = frozenset(
    """roc_auc_score roc_curve average_precision_score precision_recall_curve log_loss brier_score_loss
    det_curve top_k_accuracy_score""".split()
)
"""They need scores or probabilities."""

OF_LABELS = frozenset(
    """accuracy_score balanced_accuracy_score f1_score precision_score recall_score confusion_matrix
    classification_report""".split()
)
"""They refuse anything but hard labels."""

TABLES = frozenset(
    """confusion_matrix multilabel_confusion_matrix classification_report precision_recall_fscore_support
    classification_report_imbalanced roc_curve precision_recall_curve det_curve""".split()
)
"""They give more than one number."""

METRICS = (
    SYMMETRIC
    | RANKING
    | TABLES
    | frozenset(
        """precision_score recall_score fbeta_score balanced_accuracy_score r2_score
        explained_variance_score mean_absolute_percentage_error mean_pinball_loss mean_poisson_deviance
        mean_gamma_deviance mean_tweedie_deviance hinge_loss geometric_mean_score sensitivity_score
        specificity_score""".split()
    )
)

PREDICTION_KEYWORDS = ("y_pred", "y_score", "y_prob", "y_proba", "probas_pred")

WITH_PROBABILITIES = frozenset(
    """LogisticRegression LogisticRegressionCV DecisionTreeClassifier RandomForestClassifier
    ExtraTreesClassifier GradientBoostingClassifier HistGradientBoostingClassifier AdaBoostClassifier
    BaggingClassifier KNeighborsClassifier MLPClassifier GaussianNB MultinomialNB BernoulliNB ComplementNB
    LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis CalibratedClassifierCV XGBClassifier
    LGBMClassifier CatBoostClassifier""".split()
)
"""The classifiers that have `predict_proba` whatever their settings."""
