//! `model install`, `remove` and `status`, from folders and from a stand-in for the hub.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use super::tiny::{Tiny, assert_same_direction};
use super::{install_tiny, model_files};
use crate::http_mock::{Mock, Reply};
use crate::support::Home;

/// Serves `files` as the model `acme/tiny`, behind a redirect as the real hub does.
fn hub(home: &mut Home, files: BTreeMap<String, Vec<u8>>, cut_weights: bool) -> Mock {
    let hub = Mock::start(move |request| {
        if let Some(file) = request.path.strip_prefix("/mirror/acme/tiny/resolve/main/") {
            return Reply::Redirect(format!("/blobs/{file}"));
        }
        match request.path.strip_prefix("/blobs/").and_then(|file| files.get(file)) {
            Some(bytes) if cut_weights && request.path.ends_with(".safetensors") => {
                Reply::CutShort(bytes.clone())
            }
            Some(bytes) => Reply::Body(200, bytes.clone()),
            None => Reply::Body(404, Vec::new()),
        }
    });
    home.set("HF_ENDPOINT", &format!("{}/mirror/", hub.url));
    hub
}

#[test]
fn vectors_match_a_plain_forward_pass() {
    for number in ["F32", "BF16"] {
        let (home, tiny) = (Home::new(), Tiny::new(1));
        home.run(&["model", "install", &tiny.write(&home.path().join("tiny"), number)]);
        let found = home.json(&["model", "embed", "The KEYS 猫 is gone"]);
        assert_same_direction(&found, &tiny.mean("[CLS] the key ##s 猫 is [UNK] [SEP]"));
    }
}

#[test]
fn a_model_is_pooled_and_cut_as_its_files_say() {
    let (home, tiny) = (Home::new(), Tiny::new(2));
    let folder = tiny.write(&home.path().join("tiny"), "F32");
    let pooling = json!({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false});
    fs::write(format!("{folder}/1_Pooling/config.json"), format!("\u{FEFF}{pooling}\r\n")).unwrap();
    fs::write(format!("{folder}/sentence_bert_config.json"), r#"{"max_seq_length": 5}"#).unwrap();
    home.run(&["model", "install", &folder]);
    let found = home.json(&["model", "embed", &"the key is here ".repeat(20)]);
    assert_same_direction(&found, &tiny.forward("[CLS] the key is [SEP]")[0]);
}

#[test]
fn an_e5_model_gets_its_prefixes() {
    let (home, tiny) = (Home::new(), Tiny::new(3));
    home.run(&["model", "install", &tiny.write(&home.path().join("e5-tiny"), "F32")]);
    assert_same_direction(
        &home.json(&["model", "embed", "key"]),
        &tiny.mean("[CLS] passage : key [SEP]"),
    );
    assert_same_direction(
        &home.json(&["model", "embed", "--query", "key"]),
        &tiny.mean("[CLS] query : key [SEP]"),
    );
}

#[test]
fn a_model_is_fetched_once_and_kept_outside_the_workspace() {
    let mut home = Home::new();
    home.set("HF_TOKEN", "let-me-in");
    let hub = hub(&mut home, Tiny::new(1).files("F32"), false);
    assert_eq!(home.json(&["model", "install", "acme/tiny"])["model"], "acme/tiny");
    let requests = hub.requests();
    assert!(
        requests.iter().all(|request| request.authorization.as_deref() == Some("Bearer let-me-in"))
    );
    assert_eq!(
        model_files(&home),
        ["config.json", "installed.json", "lock", "model.safetensors", "tokenizer.json"]
    );
    assert!(home.files_holding("safetensors").is_empty());

    home.run(&["model", "install", "acme/tiny"]);
    assert_eq!(hub.requests().len(), requests.len());
}

#[test]
fn an_interrupted_download_leaves_the_old_model() {
    let mut home = Home::new();
    let old = install_tiny(&home);
    let before = model_files(&home);
    let _hub = hub(&mut home, Tiny::new(9).files("F32"), true);
    let error = home.error(&["model", "install", "acme/tiny"]);
    assert!(
        error.contains("can't fetch model.safetensors") && error.contains("nothing was installed"),
        "{error}"
    );
    assert_eq!(model_files(&home), before);
    assert_same_direction(&home.json(&["model", "embed", "key"]), &old.mean("[CLS] key [SEP]"));
}

#[test]
fn an_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let mut home = Home::new();
    let mut files = Tiny::new(1).files("F32");
    files.insert("config.json".into(), br#"{"model_type": "mpnet"}"#.to_vec());
    let hub = hub(&mut home, files, false);
    assert!(
        home.error(&["model", "install", "acme/tiny"]).contains("its architecture is \"mpnet\"")
    );
    assert!(!hub.requests().iter().any(|request| request.path.contains("safetensors")));
    assert!(home.error(&["model", "install", "acme/other"]).contains("has no such model"));
    assert!(
        home.error(&["model", "install", "../acme/tiny"])
            .contains("neither a folder nor a model's name")
    );
}

#[test]
fn each_kind_of_damage_is_named_and_installs_nothing() {
    let home = Home::new();
    let files = Tiny::new(1).files("F32");
    let (weights, config) =
        (&files["model.safetensors"], String::from_utf8(files["config.json"].clone()).unwrap());
    let mut not_numbers = weights.clone();
    not_numbers[weights.len() - 8..].fill(0xFF);
    let cases: [(&str, Vec<u8>, &str); 9] = [
        ("model.safetensors", weights[..weights.len() - 1].to_vec(), "is cut short"),
        ("model.safetensors", b"version https://git-lfs".to_vec(), "Git LFS pointer"),
        ("model.safetensors", b"<html>Sign in</html>".to_vec(), "not in the safetensors format"),
        ("model.safetensors", not_numbers, "not numbers"),
        ("config.json", config.replace(":40", ":4000000000").into(), "but config.json implies"),
        ("config.json", config.replace("heads\":3", "heads\":0").into(), "impossible sizes"),
        ("tokenizer.json", b"{".to_vec(), "tokenizer.json is not valid"),
        ("modules.json", br#"[{"type": "models.Dense"}]"#.to_vec(), "a Dense stage"),
        ("1_Pooling/config.json", br#"{"pooling_mode": "max"}"#.to_vec(), "pools by max"),
    ];
    for (number, (file, bytes, cause)) in cases.into_iter().enumerate() {
        let folder = Tiny::new(1).write(&home.path().join(number.to_string()), "F32");
        fs::write(format!("{folder}/{file}"), bytes).unwrap();
        let error = home.error(&["model", "install", &folder]);
        assert!(error.contains(cause), "{cause}: {error}");
    }
    assert_eq!(model_files(&home), ["lock"]);
}

#[test]
fn remove_takes_the_model_and_the_vectors() {
    let home = Home::new();
    home.write("memory/2026-03-01.md", "- the key is here\n");
    install_tiny(&home);
    assert_eq!(home.json(&["model", "status"])["ready"], 1);
    assert!(home.error(&["--profile", "guest", "model", "remove"]).contains("guest"));

    assert_eq!(home.json(&["model", "remove"]), json!({"removed": true}));
    assert_eq!(model_files(&home), ["lock"]);
    assert!(home.files_holding("otovec").is_empty());
    assert!(home.run(&["model", "status"]).starts_with("No model is in use"));
    assert_eq!(home.run(&["model", "remove"]), "No model is installed.\n");
}
