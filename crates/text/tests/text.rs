//! `reference.py` wrote the tiny model and the reference vectors.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ndarray::{Array2, aview1, s};
use nettention_text::TextModel;

fn tiny() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiny")
}

fn assert_agrees(model: TextModel, name: &str) {
    let reference: serde_json::Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let texts: Vec<&str> =
        reference["texts"].as_array().unwrap().iter().filter_map(|text| text.as_str()).collect();
    let expected: Vec<Vec<f32>> = serde_json::from_value(reference["vectors"][name].clone()).unwrap();
    let found = model.cache(None).vectors(&texts).unwrap();
    assert_eq!(found.nrows(), expected.len());
    for (found, expected) in found.rows().into_iter().zip(expected) {
        let largest = (&found - &aview1(&expected)).fold(0.0, |largest: f32, gap| largest.max(gap.abs()));
        assert!(largest < 2e-4, "{name} is off by {largest}");
    }
}

#[test]
fn the_tiny_model_agrees_with_sentence_transformers() {
    assert_agrees(TextModel::new(tiny()), "tiny");
}

#[test]
#[ignore = "downloads 560 MB from Hugging Face"]
fn the_real_models_agree_with_sentence_transformers() {
    for name in ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"] {
        assert_agrees(TextModel::new(format!("sentence-transformers/{name}")), name);
    }
}

#[test]
fn a_vector_depends_on_its_own_text_alone() {
    let (model, huge) = (TextModel::new(tiny()).cache(None), "é word1 ".repeat(1 << 17));
    let many = Vec::from_iter((0..300).map(|number| format!("word{number} ").repeat(number % 7)));
    let texts = Vec::from_iter(many.iter().map(String::as_str).chain([&*huge]));
    let together = model.vectors(&texts).unwrap();
    for at in [0, 1, 6, 299, 300] {
        assert_eq!(model.vectors(&[texts[at]]).unwrap().row(0), together.row(at), "text {at}");
    }
    assert_eq!(model.vectors(&[&huge[..900]]).unwrap(), together.slice(s![300.., ..]));
}

#[test]
fn a_text_is_encoded_once_and_again_if_the_cache_is_damaged() {
    let (folder, encoded) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = encoded.clone();
    let model = TextModel::new(tiny()).cache(Some(folder.path().into())).watched(move |progress| {
        counter.store(progress.steps, Relaxed);
        ControlFlow::Continue(())
    });
    let run = |texts: &[&str]| -> (Array2<f32>, usize) {
        (model.vectors(texts).unwrap(), encoded.swap(0, Relaxed))
    };
    let (first, count) = run(&["one", "two", "one"]);
    assert_eq!((count, run(&["one", "two", "one"])), (2, (first.clone(), 0)));

    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[40] ^= 1;
    std::fs::write(&file, bytes).unwrap();
    assert_eq!(run(&["one", "two", "one"]), (first, 2));
    assert_eq!(run(&["two", "three"]).1, 1);
}

#[test]
fn a_model_that_cannot_be_used_is_refused_with_the_cause() {
    let cases = [
        ("config.json", "\"bert\"", "\"mpnet\"", "the architecture \"mpnet\""),
        ("config.json", "\"intermediate_size\": 24", "\"intermediate_size\": 9", "does not fit config.json"),
        ("config.json", "\"num_attention_heads\": 2", "\"num_attention_heads\": 0", "0 heads"),
        ("modules.json", "models.Pooling", "models.Dense", "the modules"),
        ("modules.json", "\"1_Pooling\"", "\"../1_Pooling\"", "the modules"),
        ("1_Pooling/config.json", "mean_tokens", "lasttoken", "the pooling"),
        ("tokenizer.json", "[\"[SEP]\",3]", "[\"[SEP]\",3000]", "tokenizer.json"),
        ("tokenizer.json", "{", "", "tokenizer.json: the file is damaged"),
    ];
    for (changed, old, new, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("1_Pooling")).unwrap();
        let files = ["config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"];
        for file in files.into_iter().chain(["tokenizer.json", "model.safetensors"]) {
            std::fs::copy(tiny().join(file), folder.path().join(file)).unwrap();
        }
        let text = std::fs::read_to_string(tiny().join(changed)).unwrap();
        std::fs::write(folder.path().join(changed), text.replace(old, new)).unwrap();
        let said = TextModel::new(folder.path()).cache(None).vectors(&["one"]).unwrap_err().to_string();
        assert!(said.contains(cause), "{new}: {said}");
    }
}
