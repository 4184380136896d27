"""nnet's networks."""

import numpy as np

from pyref.models.nnet import AvNNet, NNet
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _networks(model: NNet | AvNNet) -> Description:
    # Training magnifies any difference, so the weights are held to be identical.
    found = {"wts": model.wts_, "value": model.value_, "convergence": model.convergence_}
    parts = {name: np.ravel(values) for name, values in found.items()}
    return {"terms": {"names": model.coefnames_, **parts}}
