//! A matching item brings the items that it is linked with.

use super::field;
use crate::support::Home;

#[test]
fn links_are_followed_both_ways_and_rank_after_the_match() {
    let home = Home::new();
    let vet = home.add(&["Dr Okafor is on Mill Lane"]);
    let tortoise = home.add(&["The tortoise has a cracked shell", "--link", &vet]);
    home.add(&["The gate sticks in wet weather"]);
    assert_eq!(field(&home, &["tortoise"], "id"), [&*tortoise, &*vet]);
    assert_eq!(field(&home, &["Okafor"], "id"), [vet, tortoise]);
}

#[test]
fn a_replaced_wording_lifts_its_successor_but_finds_nothing_alone() {
    let home = Home::new();
    let old = home.add(&["The allotment shed padlock opens with brass"]);
    let new = home.add(&["The shed takes a combination", "--replaces", &old]);
    home.add(&["Padlock oiled"]);
    assert_eq!(field(&home, &["allotment shed padlock"], "id")[0], new);
    assert!(field(&home, &["brass"], "id").is_empty());
}
