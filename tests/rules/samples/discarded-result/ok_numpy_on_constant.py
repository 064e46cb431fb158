import numpy as np
np.log(3.5)
np.log(np.exp(2))
print("done")
