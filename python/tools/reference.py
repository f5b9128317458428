"""Writes the API reference from the docstrings: python python/tools/reference.py > docs/python-api.md"""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, is_typeddict

import nettention
from nettention import distributed

TOPICS = {
    "What will happen": "forecast Forecaster",
    "What is missing here": "predict Predictor classify PredictionWarning",
    "What to recommend": "links similar",
    "Which groups there are": "clusters report",
    "Reading": "schema Schema inspect DatabaseOptions ReadOptions ReadingWarning",
    "Vectors": "Embedder evaluate methods",
}
HEAD = """# Python reference

[Python](python.md) introduces the package. `python/tools/reference.py` writes this from its docstrings."""


def signature(name: str, function: Callable[..., Any]) -> str:
    """Without the annotations, which the text says in words."""
    given = inspect.signature(function).parameters.values()
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in given if one.name != "self"])
    return "```text\n" + textwrap.fill(f"{name}{bare}", 100, subsequent_indent="    ") + "\n```"


def paragraphs(docstring: str) -> Iterator[str]:
    for paragraph in inspect.cleandoc(docstring).split("\n\n"):
        title, _, body = paragraph.partition("\n")
        body = re.sub(r"\n\s+", " ", textwrap.dedent(body))
        if title.startswith(">>>"):
            yield "```pycon\n" + paragraph.replace("  # doctest: +SKIP", "") + "\n```"
        elif title in ("Args:", "Attributes:"):
            yield ("Attributes:\n\n" if title == "Attributes:" else "") + re.sub(
                r"(?m)^(.+?): ", r"- `\1`: ", body
            )
        elif title in ("Returns:", "Raises:"):
            yield f"{title} {body}"
        else:
            yield paragraph


def entry(name: str, item: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if is_typeddict(item):
        yield from paragraphs(item.__doc__)
        yield "Keywords: " + ", ".join(f"`{key}`" for key in item.__annotations__) + "."
        return
    if inspect.isfunction(item) or "__init__" in vars(item):
        yield signature(name, item)
    yield from paragraphs(item.__doc__)
    for member in vars(item) if inspect.isclass(item) else ():
        if not member.startswith("_") and inspect.isroutine(method := getattr(item, member)):
            yield signature(f"{name}.{member}", method)
            yield from paragraphs(inspect.getdoc(method) or "")


def page() -> Iterator[str]:
    yield HEAD
    for topic, names in TOPICS.items():
        yield f"## {topic}"
        for name in names.split():
            yield from entry(name, getattr(nettention, name))
    yield "## On Dask"
    for name in distributed.__all__:
        yield from entry(f"distributed.{name}", getattr(distributed, name))


if __name__ == "__main__":
    print("\n\n".join(filter(None, page())))
