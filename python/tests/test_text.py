import pandas as pd
import pytest

import nettention
from nettention import Embedder


def test_a_text_model_gives_the_command_lines_vectors_and_reads_a_phrase(
    vectors_of, edges, people, text_model
):
    expected = vectors_of(
        f"embed edges.csv --nodes people.csv --method smoothed --dim 8 --text-model {text_model}"
    )
    fitted = Embedder("smoothed", 8).fit(edges, nodes=people, text_model=text_model)
    assert [field["kind"] for field in fitted.summary_["fields"]][-2:] == ["text", "sentence"]
    pd.testing.assert_frame_equal(
        fitted.embedding_.loc[expected.index], expected, check_names=False, check_column_type=False
    )

    found = nettention.similar(
        fitted.embedding_, text="word1 word2 word3 word4", model=fitted, text_model=text_model
    )
    assert people.set_index("id")["team"][found.index[0]] == "red"
    with pytest.raises(ValueError, match='text_model="tiny"'):
        fitted.transform(edges, nodes=people)
