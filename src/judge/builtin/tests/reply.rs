use super::*;

#[test]
fn a_report_is_one_record() {
    let report = "A I've finished tidying the map page.\n\n## Changes\n\n- **Added pins** - Each stop has one\n- **Removed the legend** - It was unused";
    assert_eq!(
        kept(&["tidy the map page", report]),
        ["done?: I've finished tidying the map page."]
    );
}

#[test]
fn the_request_names_a_result_that_does_not_name_itself() {
    assert_eq!(
        kept(&["Please empty the spam folder", "A Done."]),
        ["done?: empty the spam folder → Done."]
    );
    assert_eq!(kept(&["帮我续一下图书馆的书", "A 好了。"]), ["done?: 续一下图书馆的书 → 好了。"]);
    assert_eq!(
        kept(&[
            "add paging",
            "A Implemented.\n\n### What changed\n- Added next and back links in `list.js`."
        ]),
        ["done?: add paging → Implemented. Added next and back links in `list.js`."]
    );
    assert_eq!(
        kept(&["Archive the 2019 invoices", "A All 40 of them?", "yes", "A Done."]),
        ["done?: Archive the 2019 invoices → Done."]
    );
}

#[test]
fn a_setting_or_a_cause_in_the_final_reply_is_kept() {
    let reply = "A Done. **Pond Pump Check** runs at 06:30 daily.\n\nIt will:\n- Read the meter\n- Stay quiet otherwise";
    assert_eq!(
        kept(&["Could you watch the pond pump each morning?", reply]),
        ["config?: Done. Pond Pump Check runs at 06:30 daily."]
    );
    let reply = "A ✅ **Fixed!** The wiki is back.\n\n**Issue:** The firewall dropped port 8443.";
    assert_eq!(
        kept(&["Yes", reply]),
        ["finding?: Fixed! The wiki is back. Issue: The firewall dropped port 8443."]
    );
    let reply = "A 打印失败是因为色带用完了。";
    assert_eq!(kept(&["打印机为什么不动", reply]), ["finding?: 打印失败是因为色带用完了。"]);
}

#[test]
fn a_lesson_or_a_wait_that_the_final_reply_states_is_a_guess() {
    assert_eq!(
        kept(&["相册怎么没了", "A 怪我，以后删文件前先确认"]),
        ["lesson?: 怪我，以后删文件前先确认"]
    );
    assert_eq!(
        kept(&["any news?", "A The permit is still waiting for council approval."]),
        ["pending?: The permit is still waiting for council approval."]
    );
}

#[test]
fn narration_and_passing_status_are_not_kept() {
    assert_nothing_kept(&[
        &[
            "Can you shrink the thumbnails?",
            "A Updated the resizer.",
            "A Now I'll switch the gallery to use it:",
        ],
        &["帮我整理书单", "A 我先看一下。", "A 让我从备份恢复丢失的条目："],
        &["why is the inbox empty?", "A Found 3 drafts from this morning (all blank)."],
        &["同步一下", "A 下载失败是因为目录里缺少文件。", "A 重新下载成功了！"],
        &["did the parcel ship?", "A The tracker says it isn't ready yet."],
        &["commit and push", "A Done."],
    ]);
}

#[test]
fn trivia_and_texts_written_to_order_are_not_kept() {
    let essay = format!("A {}", "Canals were widened because the barges had grown. ".repeat(9));
    assert_nothing_kept(&[
        &["tell me about canals", &essay],
        &["write a line for a story", "A I finally paid the ferryman."],
    ]);
}

#[test]
fn saying_back_what_the_owner_said_adds_nothing() {
    assert_eq!(kept(&["I never eat mushrooms.", "A Saved to memory: no mushrooms."]).len(), 1);
    assert_eq!(
        kept(&["remind me to feed the starter", "A Done."]),
        ["pending: remind me to feed the starter"]
    );
}

#[test]
fn the_hosts_mark_decides_which_reply_is_final() {
    let mut chat = turns(&["Rotate the deploy key", "A Rotated the deploy key."]);
    assert_eq!(judge(&chat, 0).len(), 1);
    chat[1].is_final = Some(false);
    assert_eq!(judge(&chat, 0), []);
}

#[test]
fn an_exchange_that_is_judged_in_two_parts_has_one_record() {
    let chat = turns(&[
        "Rotate the deploy key",
        "A Rotated the deploy key.",
        "A Updated the deploy key on the runner.",
    ]);
    assert_eq!((judge(&chat[..2], 0).len(), judge(&chat, 2).len()), (1, 0));
    let chat = turns(&["Rotate the deploy key", "A Let me find it.", "A Done."]);
    assert_eq!((judge(&chat[..2], 0).len(), judge(&chat, 2).len()), (0, 1));
}
