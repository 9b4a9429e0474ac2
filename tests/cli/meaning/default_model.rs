//! The real default model. The first run downloads its 480 MB into Cargo's target folder.

use super::snippets;
use crate::support::Home;

/// What reaching the hub may need on this machine.
const NETWORK_VARIABLES: [&str; 7] = [
    "HF_ENDPOINT",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
];

#[test]
fn it_agrees_with_sentence_transformers_and_finds_english_from_chinese() {
    let mut home = Home::new();
    home.set("XDG_DATA_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/default-model"));
    for (variable, value) in
        std::env::vars().filter(|(variable, _)| NETWORK_VARIABLES.contains(&variable.as_str()))
    {
        home.set(&variable, &value);
    }
    let notes = "- I am allergic to peanuts.\n- The spare key is under the blue flowerpot.\n- Dentist on Tuesday.\n";
    home.write("memory/2026-03-01.md", notes);
    assert_eq!(home.json(&["model", "install"])["ready"], 3);

    // From sentence-transformers 5.3.0, with `normalize_embeddings=True`.
    let reference = [-0.0129, -0.0129, 0.0127, -0.0468, -0.0725, 0.0226];
    let vector = home.json(&["model", "embed", "备用钥匙放在哪里？"])["vector"].take();
    let vector: Vec<f64> = serde_json::from_value(vector).unwrap();
    assert!(
        vector.len() == 384 && vector.iter().zip(reference).all(|(a, b)| (a - b).abs() < 1e-4),
        "{vector:?}"
    );

    let found = home.json(&["search", "备用钥匙放在哪里？"]);
    assert!(matches!(snippets(&found)[..], [only] if only.contains("flowerpot")), "{found}");
}
