"""A script whose stored baseline must pass in every later release."""

import numpy as np
import pandas as pd

from pyref.models import LinearModel

soil = pd.DataFrame({"depth": [1, 2, 4, 7], "Cu": [11.0, 19.5, 42.0, 68.0]})
kinds = pd.Categorical(["clay", "silt", None])
parts = {"grid": np.arange(6).reshape(2, 3), "names": ["a", "b"]}
fit = LinearModel().fit("Cu ~ depth", soil)
