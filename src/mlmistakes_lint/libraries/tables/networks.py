"""Layers, losses and optimisers."""

from mlmistakes_lint.events.networks import Scale
from mlmistakes_lint.values.tensors import Direction

ACTIVATIONS = {"Softmax": "softmax", "LogSoftmax": "log_softmax", "Sigmoid": "sigmoid"}
RECTIFIERS = frozenset("ReLU LeakyReLU ELU GELU SiLU Softplus relu leaky_relu elu gelu silu softplus".split())
"""Activations whose values have no upper bound."""
LINEAR = {
    "Linear": (1, "out_features"),
    "LazyLinear": (0, "out_features"),
    "Dense": (0, "units"),
    **dict.fromkeys(("Conv1d", "Conv2d", "Conv3d"), (1, "out_channels")),
    **dict.fromkeys(("Conv1D", "Conv2D", "Conv3D"), (0, "filters")),
}
"""Without an activation, they give logits. Each with the argument that gives its width."""
WEIGHTED = tuple(
    """Linear Lazy Bilinear Conv Embedding BatchNorm LayerNorm GroupNorm LSTM GRU RNN Transformer
    MultiheadAttention PReLU Parameter""".split()
)
"""How the names of PyTorch's layers with weights begin."""
SAME_SHAPE = frozenset(
    """Identity Activation Tanh SELU PReLU Mish LayerNorm GroupNorm BatchNormalization LayerNormalization
    Rescaling GaussianNoise""".split()
)
"""Layers that keep every dimension, besides the activations, dropouts and batch norms."""
RESHAPING = frozenset("Identity Flatten Unflatten Reshape Upsample UpsamplingBilinear2d".split())
DROPOUTS = frozenset("Dropout Dropout1d Dropout2d Dropout3d AlphaDropout".split())
BATCH_NORMS = frozenset("BatchNorm1d BatchNorm2d BatchNorm3d LazyBatchNorm1d LazyBatchNorm2d".split())
RECURRENT = frozenset("LSTM GRU RNN".split())
INNER_DROPOUT = {
    **dict.fromkeys(("TransformerEncoderLayer", "TransformerDecoderLayer"), (3, 0.1)),
    **dict.fromkeys(("LSTM", "GRU"), (5, 0.0)),
    "RNN": (6, 0.0),
    "Transformer": (5, 0.1),
    "MultiheadAttention": (2, 0.0),
}
"""The position and the default of their `dropout` argument."""
TUPLE_LAYERS = RECURRENT | {"MultiheadAttention"}
"""They return their output and a state."""
VISION_MODELS = (
    *("alexnet", "densenet", "efficientnet", "googlenet", "inception", "mobilenet", "regnet", "resnet"),
    *("resnext", "shufflenet", "squeezenet", "vgg", "wide_resnet", "mnasnet", "deeplabv3", "fcn_", "lraspp"),
)
"""How the names of torchvision's networks with dropout or batch norm begin."""
TIMM_MODELS = tuple(
    """densenet efficientnet tf_efficientnet hrnet inception mobilenet regnet resnest resnet resnext seresne
    wide_resnet xception""".split()
)
"""The same for timm's with batch norm, unless a word of `OTHER_NORMS` follows."""
OTHER_NORMS = frozenset("gn bit bitm evos evob frn".split())
OTHER_READY_MADE = frozenset(
    [
        "efficientnet_pytorch.from_name",
        "efficientnet_pytorch.from_pretrained",
        *(
            f"segmentation_models_pytorch.{name}"
            for name in "Unet UnetPlusPlus Linknet FPN PSPNet PAN MAnet DeepLabV3 DeepLabV3Plus".split()
        ),
    ]
)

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
    **dict.fromkeys(("NLLLoss", "nll_loss", "KLDivLoss", "kl_div"), "log-probabilities"),
    **dict.fromkeys(("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss")),
}
"""The scale that each needs, if any. Every other class of `torch.nn` named `...Loss` needs none."""

BROADCASTING_LOSSES = frozenset(
    "MSELoss L1Loss SmoothL1Loss HuberLoss mse_loss l1_loss smooth_l1_loss huber_loss".split()
)
"""They accept an output and a target of different shapes."""

KERAS_LOSSES = frozenset(
    """binary_crossentropy categorical_crossentropy sparse_categorical_crossentropy BinaryCrossentropy
    CategoricalCrossentropy SparseCategoricalCrossentropy""".split()
)
"""They need probabilities, unless told `from_logits=True`."""

REGRESSION_LOSSES = frozenset(
    """mse mae mape msle huber huberloss logcosh meansquarederror meanabsoluteerror
    meanabsolutepercentageerror meansquaredlogarithmicerror""".split()
)
ACCURACIES = frozenset("acc accuracy binaryaccuracy categoricalaccuracy sparsecategoricalaccuracy".split())
KERAS_MEASURES: dict[str, Direction] = {
    **dict.fromkeys((*ACCURACIES, "auc", "precision", "recall", "f1score", "r2score"), "higher"),
    **dict.fromkeys((*REGRESSION_LOSSES, "loss", "rootmeansquarederror"), "lower"),
}
"""These three hold Keras's names in lower case and without underscores."""

ADAPTIVE_OPTIMISERS = frozenset("Adam AdamW Adamax NAdam Nadam RAdam SparseAdam RMSprop Adagrad Lion".split())
"""They scale their own steps, and start at 0.01 or less by default."""
SHRINKING_STEPS = frozenset({"Adagrad"})
"""Their steps shrink from the first, so a start ten times as high is usual: Adagrad's paper uses 1."""
OPTIMISERS = ADAPTIVE_OPTIMISERS | {"SGD", "ASGD", "Adadelta", "Rprop", "LBFGS"}
FEW_WEIGHTS = ("gpytorch.", "pyro.", "botorch.", "gpflow.")
"""What these libraries optimise is a handful of settings, which take large steps well."""

SCHEDULERS = {
    "torch.StepLR": (1, "step_size"),
    "torch.MultiStepLR": (1, "milestones"),
    "torch.CosineAnnealingLR": (1, "T_max"),
    "torch.CosineAnnealingWarmRestarts": (1, "T_0"),
    "torch.OneCycleLR": (2, "total_steps"),
    "torch.CyclicLR": (3, "step_size_up"),
    "torch.LinearLR": (3, "total_iters"),
    "torch.PolynomialLR": (1, "total_iters"),
    **{f"keras.{name}Decay": (1, "decay_steps") for name in ("Cosine", "Polynomial")},
    "transformers.get_scheduler": (3, "num_training_steps"),
    **{
        f"transformers.get_{name}_schedule_with_warmup": (2, "num_training_steps")
        for name in ("linear", "cosine", "polynomial_decay", "cosine_with_hard_restarts")
    },
}
"""Each with the argument that sizes it."""
REPLACING_SCHEDULERS = (
    *(f"torch.{name}LR" for name in ("Lambda", "OneCycle", "Cyclic", "Linear", "Constant", "Sequential")),
    "keras.LearningRateScheduler",
)
"""Under these the optimiser's own rate is only a factor, or is ignored."""

LIGHTNING = ("pytorch_lightning", "lightning")


OWN_SCALE = tuple(
    f"{package}.{name}"
    for package in ("keras", "torch")
    for name in """Normalization BatchNormalization LayerNormalization Rescaling Lambda Embedding BatchNorm1d
    LayerNorm Conv1D Conv2D Conv1d Conv2d Convolution1D Convolution2D""".split()
)
"""A network with one of these scales its own input, or takes codes, pixels or the samples of a signal."""
