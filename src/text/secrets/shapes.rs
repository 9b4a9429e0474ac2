//! Tokens that give themselves away by their shape.

use super::{Spans, ahead, leading};

/// How far a token is read before deciding on it.
const REACH: usize = 160;

/// Prefixes, the fewest characters that follow, and the punctuation among those besides `_` and `-`.
#[rustfmt::skip]
const PREFIXED: &[(&[&str], usize, &str)] = &[
    // OpenAI, Anthropic, DeepSeek, OpenRouter and other model hosts.
    (&["sk-", "gsk_", "xai-", "pplx-", "nvapi-", "r8_", "hf_", "tvly-", "csk-", "jina_", "lsv2_", "pcsk_"], 16, ""),
    // GitHub and GitLab.
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 16, ""),
    (&["glpat-", "glptt-", "glrt-", "gldt-", "glsa_"], 16, "."),
    // Slack.
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-"], 10, ""),
    // Stripe.
    (&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], 10, ""),
    // Google.
    (&["AIza", "GOCSPX-", "ya29.", "1//0"], 24, "."),
    // Package registries.
    (&["npm_", "pypi-", "dckr_pat_", "rubygems_"], 24, ""),
    // Hosting and other services.
    (&["dop_v1_", "doo_v1_", "shpat_", "shpss_", "shpca_", "lin_api_", "ntn_", "secret_", "sbp_", "sb_secret_",
       "tskey-", "figd_", "PMAK-", "sntrys_", "sntryu_", "nfp_", "sq0atp-", "sq0csp-", "sk_", "fc-"], 24, ""),
    (&["SG.", "hvs.", "dp.pt.", "dp.st.", "ATATT", "bce-v3/"], 24, ".=/"),
    (&["AGE-SECRET-KEY-", "otolith_mcp_"], 20, ""),
];

/// Access key IDs of AWS, Aliyun, Tencent and Volcano Engine: a prefix, then letters and digits.
const KEY_IDS: &[(&str, usize)] =
    &[("AKIA", 16), ("ASIA", 16), ("LTAI", 12), ("AKID", 28), ("AKLT", 28)];

/// What comes before the secret part of a webhook's address.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "hooks.zapier.com/hooks/catch/",
    "bot/v2/hook/",
    "bot/hook/",
    "api/webhooks/",
    "webhookb2/",
];

pub(super) fn find(text: &str, spans: &mut Spans) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let Some((kept, punctuation)) = starts_word(bytes, at).then(|| shape(text, at)).flatten()
        else {
            at += 1;
            continue;
        };
        let token = body(&text[at + kept..], punctuation);
        spans.push(at + kept..at + kept + token.len());
        at += kept + token.len().max(1);
    }
}

fn starts_word(bytes: &[u8], at: usize) -> bool {
    let before = &bytes[..at];
    bytes[at].is_ascii_alphanumeric()
        && (!before.last().is_some_and(u8::is_ascii_alphanumeric)
            || [&b"\\n"[..], b"\\t", b"%20", b"%3D", b"/bot"]
                .iter()
                .any(|end| before.ends_with(end)))
}

/// If a token starts here: how many bytes of it stay readable, and the punctuation it may hold.
fn shape(text: &str, at: usize) -> Option<(usize, &'static str)> {
    const SHORTEST: usize = 16;
    let start = text.as_bytes().get(at..at + SHORTEST)?;
    if !start.iter().all(u8::is_ascii_graphic) {
        return None;
    }
    let text = ahead(text, at, REACH);
    if let Some(hook) = WEBHOOKS.iter().find(|hook| text.starts_with(**hook)) {
        return is_generated(body(&text[hook.len()..], "/@"), SHORTEST)
            .then_some((hook.len(), "/@"));
    }
    for &(prefixes, min, punctuation) in PREFIXED {
        if let Some(prefix) = prefixes.iter().find(|prefix| text.starts_with(**prefix))
            && is_generated(body(&text[prefix.len()..], punctuation), min)
        {
            // The prefix's own punctuation has to be read past too.
            return Some((0, if prefix.contains('/') { "./=" } else { punctuation }));
        }
    }
    if is_key_id(text) {
        Some((0, ""))
    } else if is_telegram(text) {
        Some((0, ":"))
    } else {
        is_dotted_token(text).then_some((0, "."))
    }
}

fn body<'a>(text: &'a str, punctuation: &str) -> &'a str {
    leading(text, |c| c.is_ascii_alphanumeric() || c == '_' || c == '-' || punctuation.contains(c))
        .trim_end_matches('.')
}

/// Whether a token's body looks generated, unlike a name such as `sk-learn-pipeline-for-text`.
fn is_generated(body: &str, min: usize) -> bool {
    let count = |test: fn(&u8) -> bool| body.bytes().filter(test).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let longest = body.split(['_', '-', '.', '/']).map(str::len).max().unwrap_or(0);
    body.len() >= min
        && (longest >= 16 || digits >= 10 || (longest >= 8 && capitals > 2 && digits > 0))
}

fn is_key_id(text: &str) -> bool {
    KEY_IDS.iter().any(|&(prefix, min)| {
        text.strip_prefix(prefix)
            .is_some_and(|rest| leading(rest, |c| c.is_ascii_alphanumeric()).len() >= min)
    })
}

fn is_telegram(text: &str) -> bool {
    let bot = leading(text, |c| c.is_ascii_digit());
    let secret = text[bot.len()..].strip_prefix(':').map_or("", |rest| body(rest, ""));
    (6..=12).contains(&bot.len())
        && (30..=45).contains(&secret.len())
        && secret.contains(|c: char| c.is_ascii_uppercase())
}

/// JSON web tokens, and the keys of Discord bots and of Zhipu.
fn is_dotted_token(text: &str) -> bool {
    let token = body(text, ".");
    let mut parts = token.split('.').map(str::len);
    match (parts.next(), parts.next(), parts.next()) {
        (Some(REACH), None, None) | (Some(10..), Some(8..), _) if text.starts_with("eyJ") => true,
        (Some(23..=28), Some(6), Some(27..)) => text.starts_with(['M', 'N', 'O']),
        (Some(32), Some(16), None) => token.bytes().take(32).all(|byte| byte.is_ascii_hexdigit()),
        _ => false,
    }
}
