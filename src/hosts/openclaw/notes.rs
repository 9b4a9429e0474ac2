//! The notes that a channel's adapter adds to a message, inside its envelope.

use super::envelope;
use crate::hosts::event::Prompt;

const SYSTEM_NOTE: &str = "[System: ";
const REPLYING: &str = "[Replying to";

/// Removes the notes, and returns whether a person sent anything, if only a picture.
pub(super) fn remove(prompt: &mut Prompt) -> bool {
    let (mut kept, mut in_note, mut had_note) = (Vec::new(), false, false);
    for line in prompt.text.lines() {
        in_note |= line.starts_with(SYSTEM_NOTE) && (line.ends_with(']') || !line.contains(']'));
        had_note |= in_note;
        if in_note {
            in_note = !line.trim_end().ends_with(']');
        } else if line.starts_with("<media:") && envelope::is_hosts(line) {
            let caption = line.split_once('>').map_or("", |(_, rest)| rest.trim());
            kept.extend(Some(caption).filter(|it| !it.is_empty() && !it.starts_with('(')));
        } else {
            kept.push(line);
        }
    }
    let text = kept.join("\n");
    let own = without_quotation(text.trim());
    prompt.quotes_others |= own.len() < text.trim().len();
    prompt.text = own.trim().into();
    !(had_note && prompt.text.is_empty())
}

/// Feishu puts `[Replying to: "…"]` first. Other channels put the quotation last, and a long one
/// has lost its closing mark.
fn without_quotation(text: &str) -> &str {
    if let Some(rest) = text.strip_prefix(REPLYING).filter(|rest| rest.starts_with(':')) {
        let ends = ["\"]\n", "]\n\n", "\"] ", "]\n"];
        return ends.iter().find_map(|end| rest.split_once(end)).map_or("", |(_, after)| after);
    }
    text.split_once(&format!("\n\n{REPLYING}")).map_or(text, |(own, _)| own)
}
