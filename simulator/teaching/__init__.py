"""What the course needs beyond the simulator: examples, checks and exercises."""

from .examples import FABLE, SALES
from .exercises import Exercise, check
from .material import BOOK, recorded, reducer_loads
from .puzzle import be_hadoop
from .questions import predict

__all__ = ["BOOK", "FABLE", "SALES", "Exercise", "be_hadoop", "check", "predict", "recorded", "reducer_loads"]
