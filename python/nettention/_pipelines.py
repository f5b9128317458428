"""What scikit-learn asks of a step in a pipeline. The package works without scikit-learn."""

import inspect
import operator
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._options import ReadOptions


def check_fitted(estimator: Any) -> None:
    """Raises scikit-learn's own error where that is installed."""
    if estimator.__sklearn_is_fitted__():
        return
    message = f"this {type(estimator).__name__} is not fitted yet; call fit or load first"
    try:
        from sklearn.exceptions import NotFittedError
    except ImportError:
        raise ValueError(message) from None
    raise NotFittedError(message)


class Estimator:
    """Parameters that are those of `__init__`, and a fitted core in `_fitted`."""

    seed: int

    def _check_seed(self) -> None:
        if not 0 <= operator.index(self.seed) < 2**64:
            raise ValueError(f"seed = {self.seed} must be from 0 to 2**64 - 1")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that would make it again."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Changes arguments for the next `fit`, which checks them."""
        for name in params.keys() - self.get_params().keys():
            raise ValueError(f"there is no parameter {name!r}; there are {', '.join(self.get_params())}")
        vars(self).update(params)
        return self

    def _check_fitted(self) -> None:
        check_fitted(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(None, TargetTags(required=False))

    def __repr__(self) -> str:
        own = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}" for name, value in self.get_params().items() if value != own[name].default
        )
        return f"{type(self).__name__}({', '.join(changed)})"


class PipelineStep:
    """The names and the routed keywords of a transformer. `clone` copies the two private attributes."""

    training_: dict[str, Any]
    _sklearn_output_config: dict[str, str]
    _metadata_request: Any

    def set_output(self, *, transform: Literal["default", "pandas"] | None = None) -> Self:
        """The result is always a DataFrame. With `"pandas"`, its columns are `get_feature_names_out()`."""
        if transform not in (None, "default", "pandas"):
            raise ValueError(f"transform = {transform!r}: the vectors come only as a pandas DataFrame")
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """`embedder0`, `embedder1` and so on."""
        self._check_fitted()
        return np.array([f"embedder{column}" for column in range(self.training_["dim"])], dtype=object)

    def get_metadata_routing(self) -> Any:
        """`fit` and `transform` ask for every keyword of `ReadOptions`, unless they were told otherwise."""
        if hasattr(self, "_metadata_request"):
            return self._metadata_request
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for keyword in ReadOptions.__annotations__:
            request.fit.add_request(param=keyword, alias=True)
            request.transform.add_request(param=keyword, alias=True)
        return request

    def set_fit_request(self, **aliases: bool | str | None) -> Self:
        """Renames or declines keywords that scikit-learn routes to `fit`."""
        return self._request("fit", aliases)

    def set_transform_request(self, **aliases: bool | str | None) -> Self:
        """Renames or declines keywords that scikit-learn routes to `transform`."""
        return self._request("transform", aliases)

    def _request(self, method: str, aliases: dict[str, bool | str | None]) -> Self:
        self._metadata_request = self.get_metadata_routing()
        for keyword, alias in aliases.items():
            getattr(self._metadata_request, method).add_request(param=keyword, alias=alias)
        return self

    def _as_asked(self, vectors: pd.DataFrame) -> pd.DataFrame:
        if getattr(self, "_sklearn_output_config", {}).get("transform") != "pandas":
            return vectors
        return vectors.set_axis(self.get_feature_names_out(), axis="columns")

    def _check_fitted(self) -> None:
        check_fitted(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "training_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(required=False), TransformerTags(preserves_dtype=[]))
