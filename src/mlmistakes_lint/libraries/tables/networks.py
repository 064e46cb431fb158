"""Layers, losses and optimisers."""

from mlmistakes_lint.events.networks import Scale

ACTIVATIONS = {"Softmax": "softmax", "LogSoftmax": "log_softmax", "Sigmoid": "sigmoid"}
LINEAR = frozenset("Linear LazyLinear Dense Conv1d Conv2d Conv3d Conv1D Conv2D Conv3D".split())
"""Without an activation, they give logits."""
RESHAPING = frozenset("Identity Flatten Unflatten Reshape".split())
DROPOUTS = frozenset("Dropout Dropout1d Dropout2d Dropout3d AlphaDropout".split())
BATCH_NORMS = frozenset("BatchNorm1d BatchNorm2d BatchNorm3d LazyBatchNorm1d LazyBatchNorm2d".split())
RECURRENT = frozenset("LSTM GRU RNN".split())
INNER_DROPOUT = {
    **dict.fromkeys(("Transformer", "TransformerEncoderLayer", "TransformerDecoderLayer"), 0.1),
    **dict.fromkeys((*RECURRENT, "MultiheadAttention"), 0.0),
}
"""The default of their `dropout` argument."""
TUPLE_LAYERS = RECURRENT | {"MultiheadAttention"}
"""They return their output and a state."""
VISION_MODELS = (
    *("alexnet", "densenet", "efficientnet", "googlenet", "inception", "mobilenet", "regnet", "resnet"),
    *("resnext", "shufflenet", "squeezenet", "vgg", "wide_resnet"),
)
"""How the names of torchvision's classifiers with dropout or batch norm begin."""

SAME_TENSOR = frozenset(
    "view_as reshape_as type_as expand_as unflatten unsqueeze_ squeeze_ pin_memory".split()
)
"""Methods that keep a tensor's values."""
WITHIN_ROWS = frozenset(
    """gather masked_fill gelu silu elu selu leaky_relu softplus logsigmoid layer_norm
    max_pool1d max_pool2d avg_pool1d avg_pool2d adaptive_avg_pool2d adaptive_max_pool2d""".split()
)
"""Functions and methods that compute each row from the same row of their first argument."""

TORCH_LOSSES: dict[str, Scale | None] = {
    **dict.fromkeys(
        ("CrossEntropyLoss", "cross_entropy", "BCEWithLogitsLoss", "binary_cross_entropy_with_logits"),
        "logits",
    ),
    **dict.fromkeys(("BCELoss", "binary_cross_entropy"), "probabilities"),
    **dict.fromkeys(("NLLLoss", "nll_loss"), "log-probabilities"),
    **dict.fromkeys(("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss", "kl_div")),
}
"""The scale that each needs, if any. Every other class of `torch.nn` named `...Loss` needs none."""

KERAS_LOSSES = frozenset(
    """binary_crossentropy categorical_crossentropy sparse_categorical_crossentropy BinaryCrossentropy
    CategoricalCrossentropy SparseCategoricalCrossentropy""".split()
)
"""They need probabilities, unless told `from_logits=True`."""

ADAPTIVE_OPTIMISERS = frozenset("Adam AdamW Adamax NAdam Nadam RAdam SparseAdam RMSprop Adagrad Lion".split())
"""They scale their own steps, and start at 0.01 or less by default."""
OPTIMISERS = ADAPTIVE_OPTIMISERS | {"SGD", "ASGD", "Adadelta", "Rprop", "LBFGS"}
