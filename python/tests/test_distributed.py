import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import unicodedata
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client

from nettention import Embedder, PredictionWarning, ReadingWarning
from nettention._options import ReadOptions
from nettention.distributed import _job, _parts, embed
from nettention.distributed.__main__ import _parser
from nettention.distributed._parked import Parked

CASES = Path(__file__).parents[2] / "crates/nettention/tests/inputs/cases"
WHOLE_FORMATS = {
    ".npz",
    ".mat",
    ".mtx",
    ".graphml",
    ".xml",
    ".json",
    ".xlsx",
    ".cites",
    ".content",
    ".npy",
    ".gml",
}
WHOLE_FORMATS |= {".gexf", ".paj", ".jsonl", ".ndjson", ".cyjs", ".net", ".dl", ".gr"}


@pytest.fixture
def run(cluster, files, monkeypatch):
    """Joins the cluster as a user's, and cuts the files into several parts."""
    monkeypatch.setattr(_parts, "PART_BYTES", 3000)

    def run(edges="edges.csv", **more):
        arguments = {"nodes": "people.csv", "out": "out", "model": "model.safetensors", "shards": 3} | more
        return read(embed(edges, address=cluster.client.scheduler.address, **arguments))

    return run


@pytest.fixture
def expected(vectors_of):
    """The vectors of `apply` on a graph that has changed since training, and now has every oddity."""
    settings = "--dim 8 --set steps=3 --set depth=3 --set structure_weight=0.5"
    vectors_of(f"embed edges.csv --nodes people.csv {settings} --model model.safetensors")
    with open("edges.csv", "a") as edges:
        edges.write('n1,n1,1\nn1,n2,9\nn2,n1,3\nNA,007,1\n"a,b",n3,2\n é , n4 ,1\nloop,loop,1\nzero,n5,0\n')
    with open("people.csv", "a") as people:
        people.writelines(
            f'row{row},teal,30,True,2021-05-05,"word1\n""word2"",\nword3"\n' for row in range(90)
        )
    return vectors_of("apply edges.csv --nodes people.csv --model model.safetensors")


def read(folder):
    return pd.read_parquet(folder).set_index("id").rename(columns=int)


def assert_close(found, expected):
    assert sorted(found.index) == sorted(expected.index)
    assert np.abs(found.loc[expected.index] - expected).max(axis=None) < 1e-4


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("shards", [8, 3, 1])
def test_shards_give_the_vectors_of_apply(run, expected, shards, capfd):
    assert_close(run(shards=shards, progress=True), expected)
    assert sorted(os.listdir("out")) == [
        "_SUCCESS",
        *(f"part-0000{shard}.parquet" for shard in range(shards)),
    ]
    assert json.loads(Path("out/_SUCCESS").read_text()) == {
        "version": 1,
        "nodes": len(expected),
        "shards": shards,
    }
    assert 'column "team" has 90 unseen values' in capfd.readouterr().err


def test_folders_of_parquet_and_packed_text_are_read(run, expected):
    header, *lines = Path("edges.csv").read_text().splitlines(keepends=True)
    Path("edges").mkdir()
    Path("edges/_SUCCESS").touch()
    Path("edges/a.csv.gz").write_bytes(gzip.compress("".join([header, *lines[300:]]).encode()))
    pd.read_csv("edges.csv", nrows=300).to_parquet("edges/b.parquet", row_group_size=50)
    people = pd.read_csv("people.csv", parse_dates=["joined"]).rename(columns={"id": "person"})
    people.set_index("person").to_parquet("people.parquet", row_group_size=40)
    assert_close(run("edges", nodes="people.parquet"), expected)


def test_shards_may_be_empty(run, vectors_of):
    Path("edges.csv").write_text("source,target\nn0,n1\nn1,stranger\n")
    pd.read_csv("people.csv", nrows=2).to_csv("two.csv", index=False)
    vectors_of("embed edges.csv --nodes people.csv --method smoothed --dim 4 --model model.safetensors")
    assert_close(
        run(nodes="two.csv", shards=5),
        vectors_of("apply edges.csv --nodes two.csv --model model.safetensors"),
    )


def test_without_a_model_one_is_fitted_on_a_sample_and_saved(run, vectors_of, capfd):
    fitting = {"model": None, "embedder": Embedder(dim=8, steps=3), "sample": 60, "label": "team"}
    vectors = run(progress=True, **fitting)
    assert "fitting on 60 nodes" in capfd.readouterr().err
    model = Path("out/_model.safetensors").read_bytes()
    assert b'"team"' not in model
    assert_close(vectors, vectors_of("apply edges.csv --nodes people.csv --model out/_model.safetensors"))
    run(shards=1, **fitting)
    assert_close(run(shards=1, model="out/_model.safetensors"), vectors)
    assert Path("out/_model.safetensors").read_bytes() == model


def test_bad_input_gets_the_command_lines_message_and_harms_nothing(run, expected, command, files):
    run(shards=1)
    Path("negative.csv").write_text(Path("edges.csv").read_text() + "a,b,-3\n")
    people = pd.read_csv("people.csv")
    people.drop(columns="joined").to_csv("short.csv", index=False)
    people.rename(columns={"id": "person", "age": "id"}).to_csv("keyed.csv", index=False)
    before = contents()
    for change in [
        {"edges": "negative.csv"},
        {"nodes": "short.csv"},
        {"model": "edges.csv"},
    ]:
        given = {"edges": "edges.csv", "nodes": "people.csv", "model": "model.safetensors"} | change
        with pytest.raises(ValueError) as raised:
            run(**given)
        refusal = command("apply {edges} --nodes {nodes} --model {model} --out v.csv -q".format(**given), 1)
        assert "--" not in str(raised.value)
        assert refusal.stderr == f"error: {raised.value._with_flags}\n".replace(f"{files}{os.sep}", "")
    with pytest.raises(ValueError, match='id="person"'):
        run(nodes="keyed.csv")
    assert contents() == before and not list(files.glob(".*"))


def test_only_an_earlier_result_is_replaced(run, expected):
    run(shards=1)
    Path("out/notes.txt").write_text("mine")
    Path("spark").mkdir()
    for name in ("_SUCCESS", "part-00000.parquet"):
        Path("spark", name).touch()
    before = contents()
    for out, cause in [
        ("out", "notes.txt"),
        ("spark", "only an earlier result"),
        (".", "input"),
        ("people.csv", "a file"),
        ("absent/out", "not exist"),
    ]:
        with pytest.raises((OSError, ValueError), match=cause):
            run(out=out)
    assert contents() == before


def test_accents_are_joined_as_apply_joins_them_and_doubts_are_warned_of(run, vectors_of):
    names = ["Jos\u00e9", "Zo\u00eb", "Ren\u00e9e", "Bj\u00f6rn"]
    spelled = [unicodedata.normalize(form, name) for name in names for form in ("NFC", "NFD")]
    in_edges, in_table = [spelled[at] for at in (0, 2, 5, 7)], [spelled[at] for at in (1, 3, 4, 6)]
    with open("edges.csv", "a", encoding="utf-8") as edges:
        edges.writelines(f"{name},n1,1\n" for name in in_edges)
    with open("people.csv", "a", encoding="utf-8") as people:
        people.writelines(f"{name},red,30,True,2021-05-05,word1\n" for name in in_table)
    Path("edges.csv").write_bytes(Path("edges.csv").read_bytes() + b"n1,n2,1\n")
    Path("people.csv").write_bytes(Path("people.csv").read_bytes() + b"n900,red\n")
    with pytest.warns(ReadingWarning, match="too few cells"):
        vectors = run(model=None, embedder=Embedder("smoothed", 4), shards=5)
    assert len(vectors) == 155
    assert_close(vectors, vectors_of("apply edges.csv --nodes people.csv --model out/_model.safetensors"))


def test_a_fitted_model_remembers_how_the_parts_were_read(run, vectors_of, edges):
    timed = edges.assign(weight=1_700_000_000 + 60 * np.arange(len(edges)))
    pd.concat([timed, timed[::4]]).to_csv("timed.csv", index=False, header=False)
    vectors = run("timed.csv", model=None, embedder=Embedder("smoothed", 4), repeats="count")
    assert_close(vectors, vectors_of("apply timed.csv --nodes people.csv --model out/_model.safetensors"))
    assert_close(run("timed.csv", model="out/_model.safetensors"), vectors)


APART = "--dim 8 --set steps=0 --set depth=3 --set role_weight=0.7 --set neighbour_weight=0.7"


@pytest.mark.parametrize("flags", ["--directed", "--repeats sum", "--directed --repeats count"])
def test_direction_types_and_signs_give_the_vectors_of_apply(run, vectors_of, edges, flags):
    random, rows = np.random.default_rng(102), pd.concat([edges, edges[::3]]).drop(columns="weight")
    rows["type"] = random.choice(["mail", "call"], len(rows))
    rows["rating"] = random.choice([-2, 1, 3, 500], len(rows), p=[0.2, 0.4, 0.39, 0.01])
    rows[:500].to_csv("old.csv", index=False)
    rows.to_csv("new.csv", index=False)
    vectors_of(f"embed old.csv --nodes people.csv {flags} {APART} --model model.safetensors")
    assert_close(run("new.csv"), vectors_of("apply new.csv --nodes people.csv --model model.safetensors"))

    fitted = run("new.csv", model=None, embedder=Embedder(dim=8, steps=0, role_weight=0.7), directed=True)
    assert_close(fitted, vectors_of("apply new.csv --nodes people.csv --model out/_model.safetensors"))


@pytest.mark.parametrize("first_film", [0, 1000])
def test_kinds_of_node_give_the_vectors_of_apply(run, vectors_of, people, first_film):
    random = np.random.default_rng(103)
    bought = {"userId": random.integers(0, 100, 700), "movieId": first_film + random.integers(0, 120, 700)}
    pd.DataFrame(bought).to_csv("bought.csv", index=False)
    films = people[["team", "bio"]].assign(movieId=first_film + np.arange(len(people)))
    films.to_csv("movies.csv", index=False)
    vectors_of(f"embed bought.csv --nodes movies.csv {APART} --model model.safetensors")
    apply = "apply bought.csv --nodes movies.csv --model"
    assert_close(run("bought.csv", nodes="movies.csv"), vectors_of(f"{apply} model.safetensors"))

    fitted = run("bought.csv", nodes="movies.csv", model=None, embedder=Embedder(dim=8, steps=0))
    assert_close(fitted, vectors_of(f"{apply} out/_model.safetensors"))


def test_a_text_model_gives_the_vectors_of_apply(run, vectors_of, text_model):
    tables = f"edges.csv --nodes people.csv --text-model {text_model} --model model.safetensors"
    vectors = vectors_of(f"embed {tables} --method smoothed --dim 8")
    assert_close(run(text_model=text_model), vectors)
    with pytest.raises(ValueError, match="fitted with the text model tiny"):
        run()


@pytest.fixture
def guesses_of(cluster, command):
    """Checks that the job writes what `predict --model` writes, and returns that."""

    def guesses_of(edges, nodes, shards, allow_drift=False):
        command(
            f"predict {edges} --nodes {nodes} --model saved --out one.csv {allow_drift * '--allow-drift'}"
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PredictionWarning)
            embed(
                edges,
                nodes=nodes,
                model="saved",
                out="out",
                shards=shards,
                allow_drift=allow_drift,
                address=cluster.client.scheduler.address,
            )
        one, many = pd.read_csv("one.csv", dtype={"id": str}), pd.read_parquet("out")
        one, many = (table.set_index("id").sort_index() for table in (one, many))
        pd.testing.assert_frame_equal(
            many, one, check_dtype=False, check_index_type=False, atol=2e-3, rtol=1e-4
        )
        return many

    return guesses_of


def test_a_predictor_gives_the_guesses_of_predict(guesses_of, command, edges, people):
    random = np.random.default_rng(104)
    hub = pd.DataFrame({"source": "n0", "target": people["id"][1:60], "weight": 2})
    rows = pd.concat([edges, hub])
    rows.assign(type=random.choice(["mail", "call"], len(rows))).to_csv("typed.csv", index=False)
    known = people.assign(
        team=people["team"].mask(people.index % 3 == 0),
        town=[f"t{at}" for at in random.integers(0, 45, len(people))],
    )
    known.to_csv("known.csv", index=False)
    command("predict typed.csv --directed --nodes known.csv --label team --save saved --out one.csv")
    known.loc[1, "team"] = "mauve"
    known.to_csv("known.csv", index=False)
    found = guesses_of("typed.csv", "known.csv", 3)
    assert found["guessed"].sum() == 50 and found["p(mauve)"].sum() == 1


def test_a_predictor_of_numbers_serves_one_kind_and_needs_no_labels(guesses_of, command, people):
    random = np.random.default_rng(105)
    bought = pd.DataFrame({"userId": random.integers(0, 100, 700), "movieId": random.integers(0, 120, 700)})
    bought.to_csv("bought.csv", index=False)
    films = people[["team", "age"]].assign(movieId=np.arange(len(people)))
    films.to_csv("movies.csv", index=False)
    command(
        "predict bought.csv --nodes movies.csv --label age --as number --quick --save saved --out one.csv"
    )
    bought[:1].assign(movieId=1).to_csv("one-edge.csv", index=False)
    films[:2].drop(columns="age").to_csv("movies.csv", index=False)
    assert guesses_of("bought.csv", "movies.csv", 2, True)["guessed"].all()
    assert guesses_of("one-edge.csv", "movies.csv", 5, True).index.str.startswith("movie").all()


def test_the_columns_of_edges_count_and_are_guarded_on_shards(guesses_of, run, command, edges, people):
    random, rich = np.random.default_rng(106), people["id"][::2]
    paid = edges.drop(columns="weight").assign(
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 200, len(edges)), "D"),
        fee=random.integers(1, 50, len(edges)) + 40 * edges["source"].isin(rich),
    )
    paid.to_csv("paid.csv", index=False)
    known = people[["id", "age"]].assign(
        rich=np.where(people.index % 3, np.where(people.index % 2, "poor", "rich"), "")
    )
    known.to_csv("known.csv", index=False)
    command("predict paid.csv --directed --nodes known.csv --label rich --quick --save saved --out one.csv")
    guessed = guesses_of("paid.csv", "known.csv", 3).query("guessed")
    assert ((guessed["rich"] == "rich") == guessed.index.isin(rich)).mean() > 0.9
    paid.assign(fee=100 * paid["fee"]).to_csv("paid.csv", index=False)
    with pytest.raises(ValueError, match='"fee", which now seems to be in other units'):
        run("paid.csv", nodes="known.csv", model="saved")


def test_key_value_folders_give_edge_types_and_unknown_ones_are_refused(run, edges, vectors_of):
    for name, rows in [("calls", edges.iloc[::3]), ("mails", edges.drop(edges.index[::3]))]:
        Path(f"typed/type={name}").mkdir(parents=True)
        rows.to_parquet(f"typed/type={name}/part-0.parquet", index=False)
    expected = vectors_of(f"embed typed --nodes people.csv {APART} --model model.safetensors")
    assert b"mails" in Path("model.safetensors").read_bytes()
    assert_close(run("typed"), expected)
    Path("typed/type=mails").rename("typed/type=letters")
    with pytest.raises(ValueError, match="types that the model has not seen"):
        run("typed")


def test_formats_that_cannot_be_cut_are_refused(run):
    Path("graph.txt").write_text("*Vertices 2\n*Edges\n1 2\n")
    with pytest.raises(ValueError, match="only delimited text and Parquet"):
        run("graph.txt", model=None)


def untidy_inputs():
    """The cases of the reader's tests that have one file of edges, in a format that the job reads."""
    for path in sorted(CASES.glob("*/case.json")):
        case = json.loads(path.read_text())
        if "refusal" in case or "--model" in case["args"] or path.parent.name == "ids-lost-zeros":
            continue
        given, more = _parser().parse_known_args([*case["args"], *case.get("flags", []), "--out", "out"])
        if (
            not more
            and not {Path(name).suffix for name in [given.edges, *(given.nodes or [])]} & WHOLE_FORMATS
        ):
            yield pytest.param(
                path.parent, case["args"] + case.get("flags", []), vars(given), id=path.parent.name
            )


@pytest.mark.filterwarnings("ignore::nettention.ReadingWarning")
@pytest.mark.parametrize(("folder", "arguments", "given"), list(untidy_inputs()))
def test_untidy_inputs_give_the_vectors_of_embed(run, vectors_of, folder, arguments, given):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    expected = vectors_of(f"embed {' '.join(arguments)} --dim 4 --set steps=0 --model model.safetensors")
    options = {key: given[key] for key in ReadOptions.__annotations__ if given.get(key)}
    assert_close(run(given["edges"], **{"nodes": None, "shards": 2} | options), expected)


def test_ids_that_lost_their_zeros_are_refused_by_name(run):
    shutil.copytree(CASES / "ids-lost-zeros", ".", dirs_exist_ok=True)
    with pytest.raises(ValueError, match='"03076" for "3076"'):
        run("calls.csv", nodes="customers.csv", model=None)


def test_rows_can_move_to_another_worker(cluster):
    rows = np.arange(6, dtype=np.float32).reshape(3, 2)
    moved = cluster.client.submit(Parked.open, cluster.submit(0, Parked, [rows]), workers=cluster.workers[1:])
    assert np.array_equal(moved.result(timeout=120), rows)


def test_a_killed_worker_is_made_up_for(run, expected, cluster, monkeypatch):
    killed = []

    def kill_in_the_third_round(_, note):
        if note.startswith("round 3 "):
            with Client(cluster.client.scheduler.address, set_as_default=False) as client:
                killed.append(max(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr(_job._Job, "note", kill_in_the_third_round)
    assert_close(run(), expected)
    assert len(killed) == 1


def test_the_command_starts_workers_that_listen_on_loopback_only(expected):
    command = [
        sys.executable,
        "-m",
        "nettention.distributed",
        "edges.csv",
        "--nodes",
        "people.csv",
        "--out",
        "out",
    ]
    with psutil.Popen(
        [*command, "--model", "model.safetensors", "--shards", "2"], stderr=subprocess.PIPE, text=True
    ) as job:
        assert any(line.startswith("round 1 ") for line in job.stderr)
        sockets = [found for process in [job, *job.children(True)] for found in process.net_connections()]
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
        assert "wrote" in job.stderr.read() and job.wait() == 0
    assert_close(read("out"), expected)


def test_the_command_tells_wrong_usage_from_bad_input(files):
    command = [sys.executable, "-m", "nettention.distributed", "edges.csv", "--out", "out"]
    for flags, status, cause in [(["--shards", "0"], 2, "from 1 to"), (["--model", "absent"], 1, "absent")]:
        done = subprocess.run([*command, *flags], capture_output=True, text=True)
        assert done.returncode == status and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_names_of_files_give_edge_types_as_in_apply(run, edges, vectors_of, suffix):
    Path("typed").mkdir()
    for name, rows in [("calls_0101", edges.iloc[::2]), ("mails_0101", edges.iloc[1::2])]:
        getattr(rows, f"to_{suffix}")(f"typed/{name}.{suffix}", index=False)
    vectors = run("typed", model=None, embedder=Embedder(dim=8, steps=0))
    assert b"mails" in Path("out/_model.safetensors").read_bytes()
    assert_close(vectors, vectors_of("apply typed --nodes people.csv --model out/_model.safetensors"))
