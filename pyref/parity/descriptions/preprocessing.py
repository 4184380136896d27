"""What preprocessing learned."""

from pyref.caret import Preprocessor
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _preprocessing(preprocessor: Preprocessor) -> Description:
    parts = {name: table.to_numpy() for name, table in preprocessor.learned.items()}
    parts["names"] = preprocessor.removed
    return {"preprocessing": {name: values for name, values in parts.items() if len(values)}}
