//! The messages that the owner took back by rewinding a conversation.
//!
//! They are usually stored by then, since a hook captures each turn as it ends.

use std::path::Path;

use super::confidence::Withdrawal;
use super::thread::{Follower, Rules, Thread};
use crate::Result;
use crate::error::IoContext;
use crate::hosts::Host;
use crate::hosts::event::Rewound;
use crate::hosts::lines::Lines;

/// Each file is followed again from its start, so that IDs come out as they did when it was stored.
pub(super) fn taken_back<'a>(
    host: Host,
    path: &Path,
    rules: impl Fn() -> Rules<'a>,
) -> Result<Vec<Withdrawal>> {
    let mut withdrawals = Vec::new();
    let files = host.rewound(path).cannot("read", path)?;
    for Rewound { path, records } in files.into_iter().filter(|file| !file.records.is_empty()) {
        let mut follower = Follower::new(Thread::default(), rules());
        follower.thread.memo.path = Some(path.clone());
        let mut withdrawal: Option<Withdrawal> = None;
        for (number, record) in Lines::open(&path, 0).cannot("read", &path)?.records().enumerate() {
            let is_taken_back = records.iter().any(|span| span.contains(&number));
            for (_, found) in follower.follow(&record, 0).into_iter().filter(|_| is_taken_back) {
                match &mut withdrawal {
                    Some(withdrawal) => withdrawal.add(&found.message),
                    None => withdrawal = Some(Withdrawal::of(&found.message)),
                }
            }
        }
        withdrawals.extend(withdrawal);
    }
    Ok(withdrawals)
}
