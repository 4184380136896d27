"""What preprocessing learned."""

from pyref.caret import Preprocessor
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _preprocessing(preprocessor: Preprocessor) -> Description:
    learned = preprocessor.learned.items()
    return {"preprocessing": {name: table.to_numpy() for name, table in learned if len(table)}}
