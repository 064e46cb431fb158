"""Methods of frames, arrays and tensors (and the functions of the same names), by their effect."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SAME = _names(
    """copy deepcopy astype convert_dtypes infer_objects reset_index to_frame to_numeric clone detach cpu cuda
    to float double long int half type contiguous requires_grad_ item cast lazy collect compute to_pandas
    from_pandas squeeze unsqueeze expand_dims tqdm tqdm_notebook Variable rename_axis nan_to_num
    add_constant cache prefetch batch with_format persist pad_sequences tocsr tocsc tocoo tolil str"""
)
"""The same values, perhaps in another container or type."""

TO_ARRAY = _names(
    """to_numpy as_matrix numpy toarray todense tolist to_list list tuple ravel flatten reshape view permute
    array asarray asanyarray ascontiguousarray matrix float16 float32 float64 single int8 int16 int32 int64
    uint8 uint16 uint32 tensor as_tensor
    Tensor FloatTensor LongTensor DoubleTensor from_numpy constant convert_to_tensor csr_matrix atleast_2d
    coo_matrix csc_matrix coo_array csr_array csc_array ByteTensor IntTensor BoolTensor
    to_dict img_to_array to_categorical one_hot swapaxes moveaxis"""
)

CONVERSIONS = _names(
    """to cpu cuda detach float double long half contiguous astype collect compute to_numpy numpy toarray
    ravel array asarray asanyarray ascontiguousarray tensor as_tensor from_numpy convert_to_tensor"""
)
"""Those of both kinds that do no more than change the container, the type or the device."""

POINTWISE = _names(
    """abs absolute fabs sqrt square cbrt power pow sign floor ceil sin cos tan tanh relu negative
    reciprocal boxcox1p inv_boxcox1p normalize pad cut digitize isin between isinf isfinite get_dummies
    radians degrees deg2rad rad2deg arcsin arccos arctan arcsinh arctanh sinh cosh trunc
    factorize rank qcut resize flip fliplr flipud rot90 rotate"""
)
"""Each value changes by itself, in a way that the walk does not undo."""

INVERSES = {"exp": "log", "expm1": "log1p", "exp2": "log2"}
FORMS = _names("log log1p log2 log10 softmax log_softmax sigmoid expit") | INVERSES.keys()
"""They change the scale of the values, which a later step may depend on."""

STATISTICS = _names(
    """mean median mode std var min max sum quantile percentile average amin amax nanmean nanmedian nanstd
    nanvar nanmin nanmax nanpercentile nanquantile ptp mad sem prod norm stdev reduce_mean reduce_sum
    reduce_max reduce_min iqr"""
)
COUNTS = _names("count size nunique value_counts bincount count_nonzero Counter len n_unique")
DESCRIPTIONS = _names(
    """describe info corr cov corrcoef corrwith skew kurt kurtosis any all memory_usage hist boxplot plot
    to_string to_html to_markdown crosstab histogram equals allclose array_equal bool"""
)
"""Summaries that nothing is filled or scaled with."""

RANKINGS = _names("argmax argmin idxmax idxmin nanargmax nanargmin argsort nlargest nsmallest sorted topk")

ARITHMETIC = {
    **dict.fromkeys(("add", "radd"), "+"),
    **dict.fromkeys(("sub", "subtract", "sub_"), "-"),
    **dict.fromkeys(("mul", "multiply", "maximum", "minimum"), "*"),
    **dict.fromkeys(("div", "divide", "truediv", "true_divide", "div_"), "/"),
    **dict.fromkeys(("dot", "matmul", "mm"), "@"),
    **dict.fromkeys(("eq", "equal"), "=="),
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "logical_and": "&",
    "logical_or": "|",
}

FRAME_ONLY = _names(
    """columns iloc loc ix dtypes groupby dropna fillna select_dtypes iterrows itertuples drop_duplicates
    set_index reset_index sort_values isnull isna notnull notna to_csv value_counts rolling
    pct_change"""
)
"""Whatever has one of these is a frame or a series."""

SAME_ATTRIBUTES = _names("values data A")
NOT_COLUMNS = _names("name attrs ndim dtype device empty nbytes grad is_cuda")

COPYING = _names(
    """drop dropna drop_duplicates fillna ffill bfill interpolate rename replace astype set_index reset_index
    sort_values sort_index clip round assign merge query reindex select_dtypes get_dummies where mask
    reshape flatten ravel transpose squeeze with_columns drop_nulls fill_null"""
)
"""They return a changed copy, and change nothing unless told `inplace=True`."""

BLANKS = _names("zeros ones empty full zeros_like ones_like empty_like full_like ndarray")
RANDOM = _names(
    """rand randn random normal uniform standard_normal random_sample binomial poisson lognormal exponential
    gamma beta multivariate_normal"""
)

AUGMENTING = _names("flip fliplr flipud mirror rotate rot affine warp blur noise jitter augment stretch zoom")
"""Words in the names of functions that make a new sample out of an old one."""


LOOKS = _names(
    """describe hist histogram boxplot plot bar barh pie kde density scatter scatter_matrix iplot crosstab
    pivot_table groupby unique set profile_report ProfileReport"""
).union(STATISTICS, COUNTS - {"len", "size", "count"})
"""They show how values are distributed."""


OF_THEIR_RECEIVER = _names(
    "asarray array copy to_numpy astype reshape log log1p exp sqrt abs mean median std var sum"
)
"""As methods they take no table first. Whatever is called so with one is a namespace, such as a back end."""
