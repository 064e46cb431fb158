import glob

import cv2
import numpy as np
from sklearn.model_selection import train_test_split

from settings import STYLE

pictures = []
for path in glob.glob("leaves/*.png"):
    picture = cv2.imread(path)
    pictures.append(picture)
    if STYLE == "soft":
        changed = cv2.GaussianBlur(picture, (3, 3), 0)
    else:
        changed = STYLE.rotate(path)
    pictures.append(changed)  # expect
train, test = train_test_split(np.array(pictures))
