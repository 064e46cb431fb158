"""Estimators, by what they learn."""

from typing import Literal, NamedTuple

from mlmistakes_lint.events.models import Family, Task


class Spec(NamedTuple):
    role: Literal["model", "step", "sampler", "search"]
    family: Family = "unknown"
    task: Task | None = None
    traits: frozenset[str] = frozenset()


ESTIMATORS: dict[str, Spec] = {}
"""Traits: `supervised` (a step that reads labels), `keeps-columns` (each output column is one input
column), `oversamples`, `tree`, `linear`, `network`, `scale-sensitive`, `calibrates`, `wraps` (its first
argument is an estimator), `keeps-best` (it picks an iteration whenever it has a validation set)."""


def _add(package: str, names: str, spec: Spec, traits: str = "") -> None:
    for name in names.split():
        task = spec.task
        if spec.role == "model" and task is None:
            task = "classifier" if "Classifier" in name else "regressor" if "Regressor" in name else None
        ESTIMATORS[f"{package}.{name}"] = spec._replace(task=task, traits=frozenset(traits.split()))


def _steps(package: str, family: Family, names: str, traits: str = "") -> None:
    _add(package, names, Spec("step", family), traits)


def _models(package: str, task: Task | None, names: str, traits: str = "") -> None:
    _add(package, names, Spec("model", task=task), traits)


_steps(
    "sklearn",
    "scaler",
    "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler QuantileTransformer PowerTransformer",
    "keeps-columns",
)
_steps("sklearn", "imputer", "SimpleImputer KNNImputer IterativeImputer Imputer", "keeps-columns")
_steps(
    "sklearn",
    "decomposition",
    """PCA IncrementalPCA KernelPCA SparsePCA MiniBatchSparsePCA RandomizedPCA TruncatedSVD FastICA NMF
    MiniBatchNMF FactorAnalysis LatentDirichletAllocation DictionaryLearning MiniBatchDictionaryLearning
    Isomap LocallyLinearEmbedding SpectralEmbedding TSNE MDS Nystroem BernoulliRBM FeatureAgglomeration
    RandomTreesEmbedding SplineTransformer ClassicalMDS KNeighborsTransformer RadiusNeighborsTransformer""",
)
_steps("sklearn", "decomposition", "NeighborhoodComponentsAnalysis PLSSVD", "supervised")
_steps("sklearn", "vectorizer", "CountVectorizer TfidfVectorizer TfidfTransformer")
_steps("sklearn", "selector", "VarianceThreshold")
_steps(
    "sklearn",
    "selector",
    """SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe GenericUnivariateSelect SelectFromModel
    RFE RFECV SequentialFeatureSelector""",
    "supervised",
)
_steps("sklearn", "target-encoder", "TargetEncoder", "supervised")
_steps("sklearn", "discretiser", "KBinsDiscretizer")
_steps("sklearn", "encoder", "LabelEncoder OrdinalEncoder", "keeps-columns")
_steps("sklearn", "encoder", "OneHotEncoder LabelBinarizer MultiLabelBinarizer DictVectorizer")
_steps("sklearn", "stateless", "Normalizer Binarizer FunctionTransformer", "keeps-columns")
_steps(
    "sklearn",
    "stateless",
    """PolynomialFeatures HashingVectorizer FeatureHasher RBFSampler AdditiveChi2Sampler SkewedChi2Sampler
    GaussianRandomProjection SparseRandomProjection MissingIndicator PolynomialCountSketch""",
)
_add(
    "sklearn",
    """KMeans MiniBatchKMeans BisectingKMeans GaussianMixture BayesianGaussianMixture Birch MeanShift
    AgglomerativeClustering SpectralClustering DBSCAN HDBSCAN OPTICS AffinityPropagation""",
    Spec("step", "clusterer", "unsupervised"),
    "scale-sensitive",
)
_models(
    "sklearn",
    "unsupervised",
    """IsolationForest OneClassSVM SGDOneClassSVM LocalOutlierFactor EllipticEnvelope NearestNeighbors
    KernelDensity""",
)
_models(
    "sklearn",
    None,
    """DecisionTreeClassifier DecisionTreeRegressor ExtraTreeClassifier ExtraTreeRegressor
    RandomForestClassifier RandomForestRegressor ExtraTreesClassifier ExtraTreesRegressor
    GradientBoostingClassifier GradientBoostingRegressor HistGradientBoostingClassifier
    HistGradientBoostingRegressor AdaBoostClassifier AdaBoostRegressor BaggingClassifier BaggingRegressor""",
    "tree",
)
_models(
    "sklearn",
    "classifier",
    """LogisticRegression LogisticRegressionCV RidgeClassifier RidgeClassifierCV SGDClassifier Perceptron
    PassiveAggressiveClassifier""",
    "linear",
)
_models(
    "sklearn",
    "regressor",
    """LinearRegression Ridge RidgeCV Lasso LassoCV ElasticNet ElasticNetCV Lars LarsCV LassoLars LassoLarsCV
    LassoLarsIC BayesianRidge ARDRegression HuberRegressor RANSACRegressor TheilSenRegressor SGDRegressor
    PassiveAggressiveRegressor OrthogonalMatchingPursuit PoissonRegressor GammaRegressor TweedieRegressor
    QuantileRegressor MultiTaskLasso MultiTaskElasticNet MultiTaskLassoCV MultiTaskElasticNetCV
    OrthogonalMatchingPursuitCV""",
    "linear",
)
_models(
    "sklearn",
    "classifier",
    "SVC NuSVC LinearSVC KNeighborsClassifier RadiusNeighborsClassifier NearestCentroid",
    "scale-sensitive",
)
_models(
    "sklearn",
    "regressor",
    "SVR NuSVR LinearSVR KNeighborsRegressor RadiusNeighborsRegressor KernelRidge",
    "scale-sensitive",
)
_models("sklearn", None, "MLPClassifier MLPRegressor", "scale-sensitive network")
_models(
    "sklearn",
    "classifier",
    "GaussianNB MultinomialNB BernoulliNB ComplementNB CategoricalNB QuadraticDiscriminantAnalysis",
)
_models(
    "sklearn",
    None,
    """GaussianProcessClassifier GaussianProcessRegressor VotingClassifier VotingRegressor
    StackingClassifier StackingRegressor""",
)
_models("sklearn", None, "DummyClassifier DummyRegressor", "baseline")
_models(
    "sklearn",
    None,
    """OneVsRestClassifier OneVsOneClassifier MultiOutputClassifier MultiOutputRegressor ClassifierChain
    RegressorChain TransformedTargetRegressor OutputCodeClassifier""",
    "wraps",
)
_models(
    "sklearn",
    "classifier",
    "CalibratedClassifierCV TunedThresholdClassifierCV FixedThresholdClassifier",
    "calibrates wraps",
)
_models("sklearn", "regressor", "IsotonicRegression", "calibrates")
_add("sklearn", "LinearDiscriminantAnalysis", Spec("model", "decomposition", "classifier"), "supervised")
_add("sklearn", "PLSRegression PLSCanonical CCA", Spec("model", "decomposition", "regressor"), "supervised")
_add("sklearn", "GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV", Spec("search"))
_add("skopt", "BayesSearchCV", Spec("search"))
_add("optuna", "OptunaSearchCV", Spec("search"))

_add(
    "imblearn",
    "SMOTE SMOTEN SMOTENC ADASYN BorderlineSMOTE KMeansSMOTE SVMSMOTE RandomOverSampler SMOTEENN SMOTETomek",
    Spec("sampler"),
    "oversamples",
)
_add(
    "imblearn",
    """RandomUnderSampler NearMiss TomekLinks ClusterCentroids EditedNearestNeighbours AllKNN
    RepeatedEditedNearestNeighbours CondensedNearestNeighbour OneSidedSelection NeighbourhoodCleaningRule
    InstanceHardnessThreshold""",
    Spec("sampler"),
)
_models(
    "imblearn",
    None,
    "BalancedRandomForestClassifier BalancedBaggingClassifier EasyEnsembleClassifier RUSBoostClassifier",
    "tree",
)

_steps(
    "category_encoders",
    "target-encoder",
    """TargetEncoder CatBoostEncoder JamesSteinEncoder LeaveOneOutEncoder MEstimateEncoder WOEEncoder
    GLMMEncoder QuantileEncoder SummaryEncoder CountTargetEncoder""",
    "supervised keeps-columns",
)
_steps("category_encoders", "vectorizer", "CountEncoder", "keeps-columns")
_steps(
    "category_encoders",
    "encoder",
    """OrdinalEncoder OneHotEncoder BinaryEncoder BaseNEncoder HelmertEncoder SumEncoder PolynomialEncoder
    BackwardDifferenceEncoder GrayEncoder RankHotEncoder MultiHotEncoder""",
)
_steps("category_encoders", "stateless", "HashingEncoder")
_steps("feature_engine", "imputer", "MeanMedianImputer EndTailImputer RandomSampleImputer", "keeps-columns")
_steps("feature_engine", "discretiser", "EqualFrequencyDiscretiser EqualWidthDiscretiser", "keeps-columns")
_steps("feature_engine", "target-encoder", "MeanEncoder WoEEncoder", "supervised keeps-columns")
_steps("sklearn_pandas", "imputer", "CategoricalImputer", "keeps-columns")
_steps("fancyimpute", "imputer", "KNN IterativeImputer SoftImpute", "keeps-columns")
_steps("mlxtend", "selector", "SequentialFeatureSelector ExhaustiveFeatureSelector", "supervised")
_models("mlxtend", None, "StackingClassifier StackingRegressor StackingCVClassifier StackingCVRegressor")
_steps("mne", "decomposition", "CSP SPoC", "supervised")
_steps("boruta", "selector", "BorutaPy", "supervised")
_steps("umap", "decomposition", "UMAP")

_models("xgboost", None, "XGBClassifier XGBRegressor XGBRFClassifier XGBRFRegressor XGBRanker", "tree")
_models("lightgbm", None, "LGBMClassifier LGBMRegressor LGBMRanker", "tree")
_models("catboost", None, "CatBoostClassifier CatBoostRegressor CatBoostRanker CatBoost", "tree keeps-best")

_models("keras", None, "Sequential Model", "network scale-sensitive")
_models("keras", None, "KerasClassifier KerasRegressor", "network scale-sensitive")
_steps("keras", "vectorizer", "Tokenizer TextVectorization")
_steps("keras", "scaler", "Normalization", "keeps-columns")

REGRESSIONS: dict[str, Task | None] = {
    **{f"statsmodels.{name}": "regressor" for name in "OLS WLS GLS RLM QuantReg Poisson".split()},
    **{f"statsmodels.{name}": None for name in "GLM Logit Probit MNLogit".split()},
}
"""They take `(endog, exog)`. Those without a task may predict probabilities."""

FORMULAS = {name.lower(): task for name, task in REGRESSIONS.items()}
"""The same models, made from `(formula, data)`."""

FORECASTERS = [
    f"statsmodels.{name}"
    for name in "ARIMA SARIMAX AutoReg ExponentialSmoothing SimpleExpSmoothing Holt ETSModel".split()
]

LEARNING_FUNCTIONS: dict[str, Family] = {
    **dict.fromkeys(
        """sklearn.scale sklearn.minmax_scale sklearn.maxabs_scale sklearn.robust_scale
        sklearn.quantile_transform sklearn.power_transform scipy.zscore scipy.whiten
        mlxtend.minmax_scaling mlxtend.standardize""".split(),
        "scaler",
    )
}
"""They fit and transform in one call."""

COLUMN_SCORES = "chi2 f_classif f_regression r_regression mutual_info_classif mutual_info_regression".split()

SELECTING_ATTRIBUTES = frozenset(
    """feature_importances_ coef_ scores_ pvalues_ ranking_ support_ variances_ k_feature_names_
    k_feature_idx_ get_support get_feature_names_out""".split()
)
"""What a fitted estimator says about the worth of each column."""

FITTED_ATTRIBUTES = frozenset("mean_ scale_ var_ statistics_ data_min_ data_max_ components_".split())
