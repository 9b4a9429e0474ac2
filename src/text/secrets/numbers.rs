//! Numbers written in groups, and the payment cards among them.

use std::ops::Range;

use super::{Spans, behind, leading};
use crate::text::languages::lists;

/// Where a number starts that is no part of a word, a decimal or a path.
pub(super) fn starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(move |&at| {
        bytes[at].is_ascii_digit()
            && match bytes[..at] {
                [.., b'\\', b'n'] => true,
                [.., last] if last.is_ascii_alphanumeric() || b"_/".contains(&last) => false,
                [.., digit, b'.' | b'-'] => !digit.is_ascii_digit(),
                _ => true,
            }
    })
}

pub(super) fn ends_at(text: &str, end: usize) -> bool {
    match text.as_bytes()[end..] {
        [b'.' | b'-', next, ..] => !next.is_ascii_digit(),
        [next, ..] => !next.is_ascii_alphanumeric() && next != b'_',
        [] => true,
    }
}

/// The first few runs of digits from `start` on, separated only by a space or a dash.
pub(super) fn groups(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let mut groups = Vec::new();
    while groups.len() < 5 {
        let digits = text[start..].bytes().take(24).take_while(u8::is_ascii_digit).count();
        if digits == 0 {
            break;
        }
        groups.push(start..start + digits);
        let after = &text[start + digits..];
        let gaps = [" - ", "  ", " ", "-", "\u{a0}", "\u{3000}"];
        let Some(gap) = gaps.iter().find(|gap| after.starts_with(**gap)) else { break };
        start += digits + gap.len();
    }
    groups
}

pub(super) fn find_cards(text: &str, spans: &mut Spans) {
    let mut done = 0;
    for start in starts(text) {
        if let Some(card) = (start >= done).then(|| card(text, start)).flatten() {
            done = card.end;
            details(text, card.end, spans);
            spans.push(card);
        }
    }
}

fn card(text: &str, start: usize) -> Option<Range<usize>> {
    if !text.as_bytes().get(start..start + 4)?.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let groups = groups(text, start);
    let numbers = (1..=groups.len()).rev().filter_map(|count| {
        let lengths: Vec<usize> = groups[..count].iter().map(Range::len).collect();
        let is_laid_out = matches!(
            lengths[..],
            [13..=19] | [4, 4, 4, 3 | 4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5] | [6, 13] | [4, 4, 4, 7]
        );
        let end = groups[count - 1].end;
        let digits = || groups[..count].iter().map(|group| &text[group.clone()]).collect();
        (is_laid_out && ends_at(text, end)).then(|| (start..end, digits()))
    });
    let numbers: Vec<(Range<usize>, String)> =
        numbers.filter(|(_, digits): &(_, String)| !is_resident_id(digits)).collect();
    numbers.first()?;
    let before = behind(text, start, 32).to_lowercase();
    let last = |words: &[&str]| words.iter().filter_map(|word| before.rfind(word)).max();
    let as_card = last(&["card", "visa", "amex", "卡号", "卡號", "信用卡", "银行卡", "储蓄卡"]);
    let as_other = last(&[
        "order", "tracking", "id card", "id:", "id=", "id\"", "imei", "library", "loyalty",
        "member", "单号", "订单", "会员", "社保", "医保", "身份",
    ]);
    // A mistyped number is still most of a card.
    let is_named = as_card.is_some() && as_other.is_none();
    let is_valid = |(span, digits): &&(Range<usize>, String)| {
        let is_other = as_other > as_card && span.len() == digits.len();
        has_issuer(digits) && passes_luhn(digits) && !is_other
    };
    let named = || numbers.iter().find(|(_, digits)| is_named && digits.len() >= 15);
    numbers.iter().find(is_valid).or_else(named).map(|(span, _)| span.clone())
}

/// Whether the prefix and length fit a card network. One number in ten passes Luhn's check alone.
fn has_issuer(digits: &str) -> bool {
    matches!(
        (digits[..2].parse().unwrap_or(0), digits.len()),
        (22..=27 | 35 | 40..=69, 16) | (34 | 37, 15) | (30 | 36 | 38, 14) | (62, 17..=19)
    )
}

fn passes_luhn(digits: &str) -> bool {
    let digits = digits.bytes().rev().map(|digit| usize::from(digit - b'0'));
    let weighed = |(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    digits.enumerate().map(weighed).sum::<usize>() % 10 == 0
}

/// The expiry date and the security code that follow a card's number, next to it or by name.
fn details(text: &str, mut end: usize, spans: &mut Spans) {
    for _ in 0..3 {
        let window = &text[end..text.floor_char_boundary(end + 80)];
        let gap = leading(window, |c| !c.is_ascii_digit());
        let number = leading(&window[gap.len()..], |c| c.is_ascii_digit() || "/-年月".contains(c));
        let number = number.trim_end_matches(['/', '-']);
        let (start, gap) = (end + gap.len(), gap.to_lowercase());
        let is_next = gap.chars().all(|c| " \t\r\n,，;|/\"'`".contains(c)) && gap.len() <= 4;
        let names = |words: lists::List| words.iter().any(|word| gap.contains(word));
        end = start + number.len();
        let is_detail = match number.split(['/', '-', '年']).count() {
            1 if names(lists::CARD_EXPIRY) => number.len() == 4,
            1 => (3..=4).contains(&number.len()) && (is_next || names(lists::CARD_CODE)),
            2 => number.len() >= 4 && (is_next || names(lists::CARD_EXPIRY)),
            _ => names(lists::CARD_EXPIRY),
        };
        if is_detail && ends_at(text, end) {
            spans.push(start..end);
        }
    }
}

/// Eighteen characters: a region, a date of birth, a serial number and an ISO 7064 check character.
pub(super) fn is_resident_id(id: &str) -> bool {
    let value = |c: char| c.to_digit(10).unwrap_or(10);
    id.len() == 18
        && matches!(&id[6..8], "19" | "20")
        && ("01"..="12").contains(&&id[10..12])
        && ("01"..="31").contains(&&id[12..14])
        && id.chars().fold(0, |sum, c| (sum * 2 + value(c)) % 11) == 1
}
