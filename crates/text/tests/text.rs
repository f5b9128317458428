//! `reference.py` wrote the tiny model and the reference vectors.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ndarray::{Array2, aview1, s};
use nettention_encoding::{Column, Encoding, FitOptions, Table};
use nettention_events::Event;
use nettention_text::TextModel;

const LENGTH: &str = "sentence_bert_config.json";
const POOLING: &str = "1_Pooling/config.json";
const PROMPT: (&str, &[u8]) = (
    "config_sentence_transformers.json",
    br#"{"prompts": {"q": "ask ", "d": "no"}, "default_prompt_name": "q"}"#,
);

fn tiny() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiny")
}

/// The tiny model, with these files in the place of its own.
fn tiny_with(changes: &[(&str, &[u8])]) -> (TextModel, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("1_Pooling")).unwrap();
    let files = ["config.json", "modules.json", LENGTH, POOLING, "tokenizer.json", "model.safetensors"];
    for file in files {
        std::fs::copy(tiny().join(file), folder.path().join(file)).unwrap();
    }
    changes.iter().for_each(|(file, bytes)| std::fs::write(folder.path().join(file), bytes).unwrap());
    (TextModel::new(folder.path()).cache(None), folder)
}

fn vector(changes: &[(&str, &[u8])], text: &str) -> Array2<f32> {
    tiny_with(changes).0.vectors(&[text]).unwrap()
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
    let model =
        TextModel::new(tiny()).cache(Some(folder.path().into())).watched(Arc::new(move |event: Event| {
            if let Event::Stage { steps, .. } = event {
                counter.store(steps, Relaxed);
            }
            ControlFlow::Continue(())
        }));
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
        let text = std::fs::read_to_string(tiny().join(changed)).unwrap().replace(old, new);
        let said = tiny_with(&[(changed, text.as_bytes())]).0.vectors(&["one"]).unwrap_err().to_string();
        assert!(said.contains(cause), "{new}: {said}");
    }
}

#[test]
fn the_tokenizer_gives_the_length_where_the_model_does_not() {
    let text = "a b c d e f g h ".repeat(20);
    let of_tokenizer = |own: &[u8], length: &str| {
        let settings = format!(r#"{{"model_max_length": {length}}}"#);
        vector(&[(LENGTH, own), ("tokenizer_config.json", settings.as_bytes())], &text)
    };
    assert_eq!(of_tokenizer(b"{}", "5"), vector(&[], "a b c"));
    assert_eq!(of_tokenizer(br#"{"max_seq_length": 6}"#, "5"), vector(&[], "a b c d"));
    assert_eq!(of_tokenizer(b"{}", "1000000000000000019884624838656"), of_tokenizer(b"{}", "80"));
}

#[test]
fn the_default_prompt_stands_before_each_text_and_is_pooled_unless_the_model_says_no() {
    assert_eq!(vector(&[PROMPT], "word"), vector(&[], "ask word"));
    // Of an empty text only the closing token is left, so its mean is its maximum.
    let pooled = |mode: &str, includes: bool| {
        let settings = format!(r#"{{"pooling_mode": "{mode}", "include_prompt": {includes}}}"#);
        vector(&[PROMPT, (POOLING, settings.as_bytes())], "")
    };
    assert_eq!(pooled("mean", false), pooled("max", false));
    assert_ne!(pooled("mean", true), pooled("max", true));
}

#[test]
fn weights_of_sixteen_bits_give_nearly_the_same_vectors() {
    use safetensors::{Dtype, SafeTensors, tensor::TensorView};

    let bytes = std::fs::read(tiny().join("model.safetensors")).unwrap();
    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    for (dtype, most) in [(Dtype::F16, 2e-3), (Dtype::BF16, 2e-2)] {
        let narrow = |&value: &[u8; 4]| match dtype {
            Dtype::F16 => half::f16::from_f32(f32::from_le_bytes(value)).to_le_bytes(),
            _ => half::bf16::from_f32(f32::from_le_bytes(value)).to_le_bytes(),
        };
        let narrowed: Vec<Vec<u8>> = tensors
            .iter()
            .map(|(_, view)| view.data().as_chunks().0.iter().flat_map(narrow).collect())
            .collect();
        let views = tensors
            .iter()
            .zip(&narrowed)
            .map(|((name, view), data)| (name, TensorView::new(dtype, view.shape().into(), data).unwrap()));
        let file = safetensors::serialize(views, None).unwrap();
        let gaps = vector(&[("model.safetensors", &file)], "one word") - vector(&[], "one word");
        assert!(gaps.iter().all(|gap| gap.abs() < most), "{dtype}: {gaps}");
    }
}

#[test]
fn a_saved_encoding_refuses_other_settings_and_one_without_any_gives_its_old_vectors() {
    let table =
        Table::new(vec![Column::text("title", ["a red word here", "a blue word there", "no word at all"])])
            .unwrap();
    let apply = |encoding: Option<&Encoding>, changes: &[(&str, &[u8])]| {
        let ((model, _folder), mut options) = (tiny_with(changes), FitOptions::default());
        options.text_model = Some(Arc::new(model));
        let encoding = encoding.cloned().unwrap_or_else(|| Encoding::fit(&table, &options).unwrap().encoding);
        encoding.apply(table.clone(), &options).map(|found| (encoding, found.attributes.matrix().clone()))
    };
    let (encoding, values) = apply(None, &[]).unwrap();
    let tokenizer = std::fs::read_to_string(tiny().join("tokenizer.json")).unwrap();
    let (cased, spaced) =
        (tokenizer.replace(r#""lowercase":true"#, r#""lowercase":false"#), tokenizer + "\n");
    assert_eq!(apply(Some(&encoding), &[("tokenizer.json", spaced.as_bytes())]).unwrap().1, values);
    for (change, cause) in [
        ((POOLING, &br#"{"pooling_mode": "cls"}"#[..]), r#"its pooling was "mean""#),
        (PROMPT, r#"here is "ask ""#),
        ((LENGTH, br#"{"max_seq_length": 9}"#), "its length"),
        (("tokenizer.json", cased.as_bytes()), "its tokenizer"),
    ] {
        let said = apply(Some(&encoding), &[change]).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }

    let mut old = serde_json::to_value(&encoding).unwrap();
    old["version"] = 2.into();
    old["parts"][0]["encoder"].as_object_mut().unwrap().remove("settings").unwrap();
    let changes = [PROMPT, (LENGTH, b"{}"), ("tokenizer_config.json", br#"{"model_max_length": 5}"#)];
    assert_eq!(apply(Some(&serde_json::from_value(old).unwrap()), &changes).unwrap().1, values);
}
