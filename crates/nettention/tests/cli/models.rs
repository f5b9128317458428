use nettention::{Embedder, Error, Model, Network, ReadOptions};

use crate::support::{Folder, PEOPLE, fixture, largest_difference};

const APPLY: &str = "apply edges.csv --nodes people.csv --model m.safetensors --out new.csv";

fn trained() -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("embed {PEOPLE} --dim 4 --set steps=5 --out v.csv --model m.safetensors"));
    folder
}

#[test]
fn apply_repeats_embed_in_any_row_order() {
    let folder = trained();
    folder.ok(APPLY);
    assert!(largest_difference(&folder.vectors("v.csv"), &folder.vectors("new.csv")) < 1e-5);
    for name in ["edges.csv", "people.csv"] {
        let text = folder.text(name);
        let mut lines: Vec<&str> = text.lines().collect();
        lines[1..].reverse();
        folder.write(name, lines.join("\n"));
    }
    folder.ok(APPLY);
    assert!(largest_difference(&folder.vectors("v.csv"), &folder.vectors("new.csv")) < 1e-5);
}

#[test]
fn a_new_node_lands_among_its_kind_and_unseen_values_are_counted() {
    let folder = trained();
    let people = folder.text("people.csv") + "max,green,55,2023-04-01,sails boats to zanzibar\n";
    folder.write("people.csv", people.replace('\n', ",extra\n"));
    folder.write("edges.csv", folder.text("edges.csv") + "max,ivy\nmax,kit\n");
    let notes = folder.ok(APPLY).err;
    assert!(notes.contains("team") && notes.contains("bio"), "{notes}");
    let vectors = folder.vectors("new.csv");
    let similarity = |id| vectors.get("max").unwrap().dot(&vectors.get(id).unwrap());
    assert!(similarity("jo") > similarity("bo"));
}

#[test]
fn a_missing_column_is_named() {
    let folder = trained();
    folder.write("people.csv", folder.text("people.csv").replace("joined", "left"));
    folder.refuses(APPLY, 1, "joined");
}

#[test]
fn a_damaged_newer_or_foreign_file_is_refused() {
    let folder = trained();
    let sound = folder.bytes("m.safetensors");
    let changed = |position: usize| {
        let mut bytes = sound.clone();
        bytes[position] += 1;
        bytes
    };
    let version = sound.windows(11).position(|window| window == br#"version\":3"#).unwrap() + 10;
    for (bytes, cause) in [
        (sound[..sound.len() / 2].to_vec(), "m.safetensors: the model is damaged"),
        (changed(sound.len() - 1), "checksum"),
        (changed(version), "newer"),
        (folder.bytes("v.csv"), "not a nettention model"),
        (Vec::new(), "not a nettention model"),
    ] {
        folder.write("m.safetensors", bytes);
        folder.refuses(APPLY, 1, cause);
    }
}

#[test]
fn a_method_without_a_model_says_so_before_reading() {
    let embed = "embed absent.csv --out v.csv --model m";
    Folder::new().refuses(&format!("{embed} --method deepwalk"), 1, "deepwalk cannot place new nodes");
    Folder::new().refuses(&format!("{embed} --set preset=paper"), 1, "nettention with these settings cannot");
}

#[test]
fn the_file_keeps_settings_and_losses() {
    let folder = trained();
    let model = Model::load(folder.path("m.safetensors")).unwrap();
    assert!(model.to_bytes() == folder.bytes("m.safetensors"));
    assert!(model.training().losses.iter().any(|curve| curve.steps == [1, 2, 3, 4, 5]));
    let again = model.embedder().fit(&folder.network()).unwrap();
    assert!(again.model.unwrap().to_bytes() == model.to_bytes());
}

#[test]
fn a_network_with_its_own_encoding_is_refused() {
    let folder = Folder::new();
    let model = Embedder::new("smoothed").dim(4).fit(&folder.network()).unwrap().model.unwrap();
    folder.write("people.csv", folder.text("people.csv").replace("red", "amber"));
    assert!(matches!(model.apply(&folder.network(), None), Err(Error::OtherEncoding)));
}

/// A folder with `ratings.csv`, whose users and films share numbers.
fn with_ratings() -> Folder {
    let folder = Folder::new();
    std::fs::copy(fixture("ratings.csv"), folder.path("ratings.csv")).unwrap();
    folder
}

/// Release 0.1 wrote `ratings-1` and read users and films as one kind. `ratings-2` was fitted with `--directed`.
#[test]
fn each_format_reads_ratings_as_its_release_did() {
    for (name, nodes) in [("ratings-1", 7), ("ratings-2", 12)] {
        let folder = with_ratings();
        std::fs::copy(fixture(&format!("{name}.safetensors")), folder.path("model")).unwrap();
        folder.ok("apply ratings.csv --model model --out v.csv");
        let (expected, found) =
            (nettention::read_vectors(&fixture(&format!("{name}.csv"))).unwrap(), folder.vectors("v.csv"));
        assert_eq!(found.ids().len(), nodes, "{name}");
        assert!(largest_difference(&expected, &found) < 1e-4, "{name}");
    }
}

#[test]
fn a_model_remembers_how_its_edges_were_read() {
    let folder = with_ratings();
    folder.ok("embed ratings.csv --directed --repeats sum --dim 4 --set steps=0 --out v.csv --model m");
    let read = |model: &Model, name: &str| {
        Network::load(folder.path(name), &model.read_options(ReadOptions::default())).unwrap()
    };
    folder.write("later.csv", "9,8,2,1510099000\n9,8,3,1510099500\n");
    let later = read(&Model::load(folder.path("m")).unwrap(), "later.csv");
    assert!(later.graph().ids().iter().eq(["user:9", "movie:8"]));
    assert_eq!((later.summary().directed, later.summary().total_weight), (true, 5.0));
    let warned = folder.ok("apply ratings.csv --undirected --quiet --model m --out w.csv").err;
    assert!(warned.contains("--undirected has no effect"), "{warned}");
}

#[test]
fn an_edge_file_without_rows_is_a_warning_even_when_quiet() {
    let folder = Folder::new();
    folder.write("edges.csv", "source,target\n");
    let warned = folder.ok(&format!("embed {PEOPLE} --method smoothed --dim 4 --quiet --out v.csv")).err;
    assert!(warned.contains("warning: edges.csv: it holds no edges"), "{warned}");
}
