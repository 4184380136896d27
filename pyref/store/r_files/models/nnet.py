"""nnet's networks, and caret's averages of them."""

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.models.nnet import AvNNet, NNet
from pyref.models.nnet.forward import Shape
from pyref.store.r_files.checks import as_coded, finite, own_encoder
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import no_rows, numbers_encoder, reading_with, require_same_columns


def _shape(network: RObject) -> Shape:
    n_inputs, size, n_outputs = network["n"].integers().tolist()
    if n_outputs != 1 or "lev" in network or network["softmax"].item():
        raise InputError("pyref opens a network with one numeric output, not a classifier.")
    require_count("The number of inputs", n_inputs, 1, len(network["wts"]))
    require_count("size", size, 0, len(network["wts"]) // n_inputs)
    # The bias is unit 0, and the output is the last unit. Those before `nsunits` are logistic.
    output, n_logistic = 1 + n_inputs + size, network["nsunits"].item()
    skip = len(network["wts"]) > Shape(n_inputs, size, False, False).n_weights
    sources = [*range(1 + n_inputs)] * size + [0, *range(1 + n_inputs, output)]
    sources += [*range(1, 1 + n_inputs)] * skip
    if network["conn"].integers().tolist() != sources or n_logistic not in (output, output + 1):
        raise InputError("The network's units are not connected as nnet connects them.")
    return Shape(n_inputs, size, skip, linout=n_logistic == output)


def _configure(model: NNet | AvNNet, saved: RObject, network: RObject, encoder: Encoder) -> None:
    n_inputs, model.size, model.skip, model.linout = _shape(network)
    model.decay = network["decay"].numbers().max().item()
    reading_with(encoder, model)
    model.coefnames_ = model._as_numbers(no_rows(model.columns_)).names
    if "coefnames" in saved:
        require_same_columns(model.coefnames_, saved["coefnames"].strings())
    if n_inputs != len(model.coefnames_):
        raise InputError(f"The network has {n_inputs} inputs, for {len(model.coefnames_)} columns.")


def _trained(network: RObject, shape: Shape) -> tuple[Floats, float, int]:
    if _shape(network) != shape:
        raise InputError("The averaged networks differ in shape.")
    weights = finite(network["wts"], "weights", shape.n_weights)
    return weights, network["value"].item(np.nan), network.get("convergence").item(0)


def _single(saved: RObject, encoder: Encoder) -> NNet:
    model = NNet()
    _configure(model, saved, saved, encoder)
    model.wts_, model.value_, model.convergence_ = _trained(saved, model._shape)
    return model


def _averaged(saved: RObject, encoder: Encoder) -> AvNNet:
    networks = saved["model"]
    model = AvNNet(repeats=len(networks), bag=bool(saved["bag"].item()))
    _configure(model, saved, networks[0], encoder)
    members = [_trained(network, model._shape) for network in networks]
    model.wts_, model.value_, model.convergence_ = map(np.array, zip(*members, strict=True))
    model.seeds_ = saved.get("seeds").integers()
    return model


def _matrix_of(network: RObject, names: list[str]) -> Encoder:
    return numbers_encoder(names, _shape(network).n_inputs)


def _given(final: FinalModel) -> Encoder:
    if as_coded(final.saved, final.columns) != final.columns:
        raise InputError("The network has other levels or contrasts than its training data.")
    return Encoder(final.columns)


IMPORTERS = {
    "nnet": lambda saved: _single(saved, _matrix_of(saved, [])),
    "nnet.formula": lambda saved: _single(saved, own_encoder(saved)),
    "avNNet": lambda saved: _averaged(
        saved, _matrix_of(saved["model"][0], saved.get("names").strings())
    ),
    "avNNet.formula": lambda saved: _averaged(saved, own_encoder(saved)),
}
FINAL_MODELS = {
    "nnet": lambda final: _single(final.saved, _given(final)),
    "avNNet": lambda final: _averaged(final.saved, _given(final)),
}
