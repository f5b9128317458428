import _thread
import io
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nettention
from nettention import Embedder

FLAGS = "edges.csv --nodes people.csv --dim 8 --seed 3 --set steps=4"


def quick(**more):
    return Embedder(dim=8, seed=3, steps=4, **more)


def test_frames_and_paths_give_the_command_lines_vectors_and_model(vectors_of, files, edges, people):
    expected = vectors_of(f"embed {FLAGS} --label team --model theirs.safetensors")
    for graph in (edges, "edges.csv", files / "edges.csv"):
        for nodes in (people, people.set_index("id"), "people.csv"):
            embedder = quick().fit(graph, nodes=nodes, label="team")
            assert np.array_equal(embedder.embedding_.loc[expected.index], expected)
    embedder.save("ours.safetensors")
    assert (files / "ours.safetensors").read_bytes() == (files / "theirs.safetensors").read_bytes()


def test_a_loaded_model_places_new_nodes_as_apply_does(vectors_of, edges, people):
    vectors_of(f"embed {FLAGS} --model model.safetensors")
    edges.loc[len(edges)] = ["newcomer", "n0", 1.0]
    edges.to_csv("edges.csv", index=False)
    expected = vectors_of("apply edges.csv --nodes people.csv --model model.safetensors")
    embedder = Embedder.load("model.safetensors")
    assert np.array_equal(embedder.transform(edges, nodes=people).loc[expected.index], expected)
    assert embedder.get_params().items() >= {"dim": 8, "seed": 3, "steps": 4}.items()
    with pytest.raises(ValueError, match="joined"):
        embedder.transform(edges, nodes=people.drop(columns="joined"))


def test_it_follows_scikit_learns_habits(edges, people):
    embedder = quick(preset="tuned")
    assert repr(embedder) == "Embedder(dim=8, seed=3, steps=4, preset='tuned')"
    vectors = embedder.fit_transform(edges, nodes=people)
    assert embedder.training_["settings"]["steps"] == 4 and embedder.summary_["nodes"] == 150
    assert_frame_equal(
        pickle.loads(pickle.dumps(embedder)).transform(edges, nodes=people), vectors, atol=1e-5
    )
    twin = clone(embedder)
    with pytest.raises(NotFittedError):
        twin.transform(edges, nodes=people)
    assert_frame_equal(
        twin.set_params(threads=1).fit_transform(edges, nodes=people), vectors, check_exact=True
    )
    assert not twin.set_params(steps=np.int64(5)).fit_transform(edges, nodes=people).equals(vectors)
    assert embedder.get_params()["steps"] == 4


def test_it_is_a_step_of_a_pipeline_and_never_sees_y(edges):
    teams = [int(node[1:]) % 3 for node in quick().fit_transform(edges).index]
    pipeline = make_pipeline(quick(), LogisticRegression(C=100)).fit(edges, teams)
    assert pipeline.score(edges, teams) > 0.8
    assert_frame_equal(pipeline[0].embedding_, quick().fit_transform(edges), check_exact=True)


def test_a_pipeline_names_its_columns_when_asked(edges, people):
    pipeline = make_pipeline(quick(), StandardScaler()).set_output(transform="pandas")
    vectors = clone(pipeline).fit_transform(edges, embedder__nodes=people)
    assert vectors.index.tolist() == people["id"].tolist()
    names = [f"embedder{column}" for column in range(8)]
    assert vectors.columns.tolist() == names == pipeline.fit(edges).get_feature_names_out().tolist()
    assert pipeline.transform(edges).columns.tolist() == names
    with pytest.raises(ValueError, match="only as a pandas"):
        quick().set_output(transform="polars")


def test_a_pipelines_predict_is_given_the_node_table(edges, people):
    teams, table = people["team"], people.drop(columns="team")
    pipeline = make_pipeline(Embedder("smoothed", 8), LogisticRegression(C=100))
    both = {"graph": edges, "nodes": table}
    expected = clone(pipeline).fit(both, teams).predict(both)
    assert (expected == teams).mean() > 0.9
    with config_context(enable_metadata_routing=True):
        assert (pipeline.fit(edges, teams, nodes=table).predict(edges, nodes=table) == expected).all()
        pipeline[0].set_fit_request(nodes="people").set_transform_request(nodes="people")
        renamed = clone(pipeline).fit(edges, teams, people=table)
        assert (renamed.predict(edges, people=table) == expected).all()


def test_errors_are_ordinary_and_carry_the_command_lines_messages(command, files, edges, people):
    for kind, call, arguments, status in [
        (FileNotFoundError, lambda: quick().fit("absent.csv"), "embed absent.csv", 1),
        (ValueError, lambda: Embedder(stepz=1).fit(edges), "embed edges.csv --set stepz=1", 2),
        (ValueError, lambda: Embedder(dim=0).fit(edges), "embed edges.csv --dim 0", 2),
        (ValueError, lambda: Embedder.load("people.csv"), "apply edges.csv --model people.csv", 1),
    ]:
        with pytest.raises(kind) as raised:
            call()
        assert command(f"{arguments} --out v.csv", status).stderr == f"error: {raised.value}\n"
    for kind, cause, call in [
        (TypeError, "nodes=", lambda: quick().fit(edges, people)),
        (TypeError, "lable", lambda: quick().fit(edges, lable="team")),
        (TypeError, "dim", lambda: Embedder(dim="8").fit(edges)),
        (ValueError, "seed", lambda: Embedder(seed=-1).fit(edges)),
        (ValueError, "smoothed", lambda: Embedder("smothed").fit(edges)),
        (ValueError, "categorical", lambda: quick().fit(edges, nodes=people, types={"age": "number"})),
        (ValueError, "cannot place new nodes", lambda: Embedder("deepwalk", 4).fit(edges).transform(edges)),
    ]:
        with pytest.raises(kind, match=cause):
            call()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_a_run_past_the_memory_limit_is_a_memory_error():
    program = """if True:
        import resource, nettention, numpy
        pairs = numpy.arange(100_000).reshape(-1, 2)
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
        try:
            nettention.Embedder(dim=4096, threads=1).fit(pairs)
        except MemoryError as refusal:
            print(refusal)
    """
    few_threads = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=few_threads)
    assert "smaller dim" in done.stdout, done.stderr


def test_other_threads_run_meanwhile_and_ctrl_c_stops_training(edges, people, monkeypatch):
    # A shell's background jobs start with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    screen = io.StringIO()
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(sys, "stderr", screen)

    def interrupt_once_training():
        while "s left" not in screen.getvalue():
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_once_training, daemon=True).start()
    embedder = Embedder(dim=8, steps=1_000_000)
    with pytest.raises(KeyboardInterrupt):
        embedder.fit(edges, nodes=people)
    assert "\r" in screen.getvalue() and not hasattr(embedder, "embedding_")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_train_after_its_parent(edges):
    expected = quick().fit_transform(edges)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(quick().fit_transform, [edges]).get(timeout=120).equals(expected)


def test_it_is_silent_where_nobody_watches(edges, capfd):
    quick().fit(edges)
    assert capfd.readouterr() == ("", "")
    quick(progress=True).fit(edges)
    assert "undirected" in capfd.readouterr().err


def test_the_command_is_the_whole_command_line(command):
    assert command("--version").stdout == f"nettention {nettention.__version__}\n"
    assert "Usage: nettention embed" in command("embed", 2).stderr
    assert isinstance(Embedder("smoothed", 4).fit_transform("cora"), pd.DataFrame)
