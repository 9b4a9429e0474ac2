//! The messages that the owner took back by rewinding a conversation.
//!
//! They are usually stored by then, since a hook captures each turn as it ends.

use std::path::Path;

use super::privacy::Withdrawal;
use super::thread::{Follower, KeptMessage, Rules, Thread};
use crate::Result;
use crate::error::IoContext;
use crate::hosts::Host;
use crate::hosts::event::Rewound;
use crate::hosts::lines::Lines;

/// What the rewinds take back. Each file is read from its start, so that IDs match those stored.
pub(super) fn taken_back<'a>(
    host: Host,
    path: &Path,
    rules: impl Fn() -> Rules<'a>,
) -> Result<Vec<Withdrawal>> {
    let mut withdrawals = Vec::new();
    let files = host.rewound(path).cannot("read", path)?;
    for Rewound { path, records } in files.into_iter().filter(|file| !file.records.is_empty()) {
        let mut follower = Follower::new(Thread::default(), rules());
        (follower.thread.host, follower.thread.memo.path) = (Some(host), Some(path.clone()));
        let mut withdrawal: Option<Withdrawal> = None;
        let mut take = |(_, found): (Host, KeptMessage)| {
            if records.iter().any(|span| span.contains(&(found.position as usize))) {
                match &mut withdrawal {
                    Some(withdrawal) => withdrawal.add(&found.message),
                    None => withdrawal = Some(Withdrawal::of(&found.message)),
                }
            }
        };
        for (record, number) in Lines::open(&path, 0).cannot("read", &path)?.records().zip(0..) {
            follower.follow(&record, number).into_iter().for_each(&mut take);
        }
        follower.work_so_far().into_iter().for_each(take);
        withdrawals.extend(withdrawal);
    }
    Ok(withdrawals)
}
