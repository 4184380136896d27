"""Partial least squares and principal component regression."""

from pyref.models.projections import ComponentRegressor
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _components(model: ComponentRegressor) -> Description:
    # The sign of a component is arbitrary, so the coefficients stand for the loadings.
    return {
        "terms": {"names": model.names_},
        "coefficients": {"by ncomp": model.coefficients_.T.to_numpy()},
        "statistics": {"explvar": model.explained_variance_, "MSEP": model.msep_},
    }
