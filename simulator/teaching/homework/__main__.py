"""The same as `combiner-lab homework`."""

import sys

from ...errors import SimulatorError
from .answer_key import main

try:
    main(sys.argv[1:])
except SimulatorError as error:
    sys.exit(str(error))
