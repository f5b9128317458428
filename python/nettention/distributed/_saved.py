"""The file behind `--model`: a model, or a predictor with the model inside it."""

from dataclasses import dataclass
from pathlib import Path

from .. import _native


@dataclass(frozen=True)
class Saved:
    path: Path
    is_predictor: bool

    @classmethod
    def of(cls, path: Path) -> "Saved":
        """A file that is no predictor gets a model's messages."""
        try:
            _native.FittedPredictor.load(path)
        except ValueError:
            return cls(path, False)
        return cls(path, True)

    def predictor(self) -> _native.FittedPredictor:
        return _native.FittedPredictor.load(self.path)

    def model(self) -> _native.FittedModel:
        if self.is_predictor:
            return _native.PredictorSteps(self.predictor()).model()
        return _native.FittedModel.load(self.path)
