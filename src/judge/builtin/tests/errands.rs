//! A bare "Done." is logged in the words of its request.

use super::*;
use crate::text::similar::closes;

#[test]
fn a_bare_done_reports_what_was_asked_for() {
    let chats: [(&[&str], &[&str]); 9] = [
        (&["Please renew the lease", "A On it.", "A Done."], &["Renewed the lease."]),
        (
            &["can you cancel the van and email Piet the dates?", "A All set!"],
            &["Cancelled the van and emailed Piet the dates."],
        ),
        (
            &["Cancel the van. Also book the ferry.", "A Both done."],
            &["Cancelled the van.", "Booked the ferry."],
        ),
        (
            &["Could you take care of the Hetzner invoice?", "A Done ✅"],
            &["Done: take care of the Hetzner invoice."],
        ),
        (
            &["The wiki is down again.", "A Want me to restart it?", "ok", "A Done."],
            &["Restarted the wiki."],
        ),
        (&["A Did you pay the water bill?", "Yes, done"], &["Paid the water bill."]),
        (&["send Orla the floor plan", "A Sent."], &["Sent Orla the floor plan."]),
        (&["帮我续一下商城的证书", "A 好了。"], &["已续商城的证书。"]),
        (&["把仓库的旧标签清一下", "A 搞定"], &["已把仓库的旧标签清了。"]),
    ];
    for (chat, expected) in chats {
        assert_eq!(texts(chat), expected);
    }
}

#[test]
fn it_cites_the_request_even_from_an_earlier_scan() {
    let found = judge(&turns(&["raise the upload limit to 50 MB", "A Done."]), 1);
    let found: Vec<_> = found.iter().map(|one| (one.category, &one.cites[..])).collect();
    assert_eq!(found, [(Category::Config, &[0, 1][..])]);
}

#[test]
fn it_closes_the_task() {
    let chats: [&[&str]; 5] = [
        &["I need to renew the lease", "A Noted.", "Can you renew it?", "A Done."],
        &["I need to renew the lease", "A Shall I do it?", "yes", "A Done."],
        &["I need to renew the lease", "A Noted.", "ok done"],
        &["I need to set up the NAS backup", "A Noted.", "set up the NAS backup", "A Done."],
        &["商城证书还没续", "A 记下了", "帮我处理一下", "A 搞定了。"],
    ];
    for chat in chats {
        let found = memories(chat);
        assert!(
            found.len() == 2 && closes(&Gist::of(&found[1].1), &Gist::of(&found[0].1)),
            "{found:?}"
        );
    }
}

#[test]
fn a_done_that_means_noted_or_not_quite_reports_nothing() {
    let chats: [&[&str]; 12] = [
        &["remind me to renew the lease", "A Done."],
        &["I need to renew the lease", "A Done."],
        &["add renew the lease to my list", "A Done."],
        &["Please renew the lease", "A Not done yet."],
        &["Please renew the lease", "A Done. But the signature was refused."],
        &["Please renew the lease", "A Cancelled."],
        &["I need to call the roofer", "A Run the installer first.", "done"],
        &["Can you take care of it?", "A Done."],
        &["please make it shorter", "A Done."],
        &["turn off the lights", "A Done."],
        &["提醒我明天交电费", "A 好了。"],
        &["帮我续一下商城的证书", "A 好的。"],
    ];
    for chat in chats {
        let found = memories(chat);
        let reports = |(category, _): &(Category, String)| {
            matches!(category, Category::Done | Category::Config)
        };
        assert!(!found.iter().any(reports), "{found:?}");
    }
}
