"""Functions and classes that read, change and serve pictures."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BRIGHTEST = 255

READERS = _names(
    """PIL.open cv2.imread cv2.imdecode imageio.imread skimage.imread keras.load_img torchvision.read_image
    torchvision.decode_image torchvision.decode_jpeg torchvision.decode_png tensorflow.decode_jpeg
    tensorflow.decode_png tensorflow.decode_image"""
)
"""They give whole numbers from 0 to 255."""
KEEP_BYTES = _names(
    """cv2.resize cv2.cvtColor cv2.flip cv2.rotate cv2.GaussianBlur cv2.medianBlur cv2.copyMakeBorder
    PIL.fromarray torchvision.resize torchvision.center_crop torchvision.crop torchvision.hflip
    torchvision.vflip torchvision.rotate torchvision.pad torchvision.pil_to_tensor"""
)
"""They keep the scale of the pixels, and their type."""
KEEP_SCALE = _names(
    """tensorflow.resize tensorflow.resize_with_pad tensorflow.resize_with_crop_or_pad tensorflow.central_crop
    tensorflow.rgb_to_grayscale tensorflow.grayscale_to_rgb tensorflow.ensure_shape keras.smart_resize"""
)
CONVERTERS = _names(
    """torchvision.to_tensor torchvision.convert_image_dtype tensorflow.convert_image_dtype
    skimage.img_as_float skimage.img_as_float32 skimage.img_as_float64 skimage.resize skimage.rescale
    skimage.rgb2gray"""
)
"""They divide bytes by 255, and leave floats as they are."""
RANDOM_FUNCTIONS = frozenset(
    f"tensorflow.random_{name}"
    for name in "flip_left_right flip_up_down crop brightness contrast saturation hue jpeg_quality".split()
)

STEADY_TRANSFORMS = _names(
    """Resize Scale CenterCrop Pad Grayscale PILToTensor ToImage ToPureTensor RGB Identity PadIfNeeded
    LongestMaxSize SmallestMaxSize ToTensorV2 NoOp"""
)
"""Of torchvision and Albumentations. They do the same each time, and keep the scale."""
RANDOM_TRANSFORMS = _names(
    """RandomCrop RandomResizedCrop RandomSizedCrop RandomHorizontalFlip RandomVerticalFlip RandomRotation
    RandomAffine RandomPerspective RandomErasing RandomGrayscale RandomInvert RandomPosterize RandomSolarize
    RandomAdjustSharpness RandomAutocontrast RandomEqualize RandomZoomOut RandomPhotometricDistort ColorJitter
    AutoAugment RandAugment TrivialAugmentWide AugMix ElasticTransform GaussianNoise HorizontalFlip
    VerticalFlip Flip Transpose Rotate RandomRotate90 ShiftScaleRotate RandomBrightnessContrast RandomGamma
    HueSaturationValue RGBShift GaussNoise MotionBlur CoarseDropout Cutout GridDistortion OpticalDistortion"""
)
CHOOSERS = _names("RandomApply RandomChoice OneOf SomeOf")
"""They apply some of their transforms, at random."""

STEADY_LAYERS = _names("Resizing CenterCrop")
RANDOM_LAYERS = frozenset(
    f"Random{name}"
    for name in "Flip Rotation Zoom Translation Contrast Brightness Crop Height Width Shear".split()
)
"""Of Keras. Within a network they work only while it trains."""
RANDOM_SETTINGS = """rotation_range width_shift_range height_shift_range brightness_range shear_range
zoom_range channel_shift_range horizontal_flip vertical_flip""".split()
"""Of `ImageDataGenerator`."""
CENTRING_SETTINGS = """featurewise_center samplewise_center featurewise_std_normalization
samplewise_std_normalization zca_whitening""".split()

SCALING_NETWORKS = frozenset(
    f"keras.{name}"
    for name in (
        *(f"EfficientNetB{size}" for size in range(8)),
        *(f"EfficientNetV2{size}" for size in "B0 B1 B2 B3 S M L".split()),
        *(f"ConvNeXt{size}" for size in "Tiny Small Base Large XLarge".split()),
        "MobileNetV3Small",
        "MobileNetV3Large",
    )
)
"""They take pixels from 0 to 255, unless told `include_preprocessing=False`."""
DIVIDING_MODULES = _names(
    "mobilenet mobilenet_v2 inception_v3 inception_resnet_v2 xception resnet_v2 nasnet densenet"
)
"""Those of `keras.applications` whose `preprocess_input` divides, and then centres."""
CENTRING_MODULES = _names("vgg16 vgg19 resnet resnet50")
IDLE_MODULES = _names("efficientnet efficientnet_v2 mobilenet_v3 convnext")

SHIPPED_WITH_FLAG = _names("MNIST FashionMNIST KMNIST USPS CIFAR10 CIFAR100")
"""The datasets of torchvision that take `train=True`; the others take `split="train"`."""
SHIPPED_WITH_SPLIT = _names("SVHN STL10 ImageNet Food101 Flowers102 GTSRB StanfordCars DTD Country211 PCAM")
