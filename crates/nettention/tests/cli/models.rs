use nettention::{Embedder, Error, Model};

use crate::support::{Folder, PEOPLE, largest_difference};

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
    let version = sound.windows(11).position(|window| window == br#"version\":1"#).unwrap() + 10;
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
