"""Every parity case, defined once: a table, and a study to run on it."""

from parity_tests.cases.caret import CARET_CASES
from parity_tests.cases.earth import EARTH_CASES
from parity_tests.cases.networks import NETWORK_CASES
from parity_tests.cases.preprocessing import PREPROCESSING_CASES
from parity_tests.cases.support_vectors import SUPPORT_VECTOR_CASES

CASES = [*CARET_CASES, *PREPROCESSING_CASES, *EARTH_CASES, *NETWORK_CASES, *SUPPORT_VECTOR_CASES]
