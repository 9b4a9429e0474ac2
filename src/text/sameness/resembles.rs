//! Whether two texts look as if they were about one thing.

use super::content::is_year;
use super::gist::Gist;

const LENGTH_OF_A_CODE: usize = 5;

/// Whether the two share a distinctive number or code, or most of the shorter one's words.
/// It is loose, so it only chooses what to list, or what to look at in a reply that is already tied to the text.
pub(crate) fn resembles(a: &Gist, b: &Gist) -> bool {
    let is_code = |word: &String| {
        word.len() >= LENGTH_OF_A_CODE
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_alphabetic())
    };
    // Years and small numbers, and so dates and times, are shared by too many texts to count.
    let counts = |word: &&String| !(is_year(word) || word.len() < 3 && word.parse::<u8>().is_ok());
    let shared =
        || a.words().iter().filter(counts).filter(|word| b.words().binary_search(word).is_ok());
    let length = |gist: &Gist| gist.words().iter().filter(counts).count();
    a.values.iter().any(|value| b.values.contains(value))
        || shared().any(is_code)
        || 2 * shared().count() > length(a).min(length(b))
}
