"""Networks of one hidden layer, as R's nnet and caret's avNNet fit them."""

from pyref.models.nnet.estimator import AvNNet, NNet

__all__ = ["AvNNet", "NNet"]
