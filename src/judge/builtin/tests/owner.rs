use super::*;

#[track_caller]
fn assert_kept_whole(label: &str, statements: &[&str]) {
    for said in statements {
        assert_eq!(kept(&[said, "A OK."]), [format!("{label}: {said}")]);
    }
}

#[test]
fn what_is_worded_as_lasting_or_says_who_the_owner_is_is_sure() {
    assert_kept_whole(
        "preference",
        &[
            "Never reglaze the seconds.",
            "From now on, can you answer in Dutch?",
            "I prefer ferries to bridges.",
            "以后周报都发到邮箱",
            "我不吃苦瓜",
        ],
    );
    assert_kept_whole(
        "fact",
        &[
            "My dentist is Ines K. Marlow.",
            "I'm allergic to sesame",
            "I was diagnosed with an underactive thyroid",
            "我去年确诊了甲减",
            "我弟弟住在兰州",
            "我是一名护士",
        ],
    );
    assert_kept_whole("pending", &["Remind me to return the ladder on Friday", "周五提醒我还梯子"]);
}

#[test]
fn other_statements_are_guesses() {
    assert_kept_whole(
        "decision?",
        &["We decided to rent the Bramley warehouse.", "我们决定租城北的仓库"],
    );
    assert_kept_whole(
        "pending?",
        &["I need to return the ladder", "平面图还没发给小柯，得尽快给她。"],
    );
    assert_kept_whole("fact?", &["Orla is allergic to penicillin", "小柯对青霉素过敏"]);
    assert_kept_whole("preference?", &["Keep replies brief.", "别加感叹号"]);
}

#[test]
fn a_task_that_is_finished_or_called_off_is_done() {
    assert_kept_whole(
        "done?",
        &[
            "I returned the ladder",
            "I no longer need to hire a van",
            "I don't have to call Orla after all",
            "我不用再去取包裹了",
            "水费已经交了",
        ],
    );
}

#[test]
fn what_is_asked_for_once_or_said_in_passing_is_not_kept() {
    assert_nothing_kept(&[
        &["For now, never push to the remote"],
        &["Don't bump the version in this commit", "A OK."],
        &["For this task, always use spaces. Never edit the lockfile."],
        &["Don't list the shelves that are empty.", "A Let me open the list code."],
        &["Wait, I don't want to lose this draft.", "A Understood."],
        &["My train leaves at 4:40, so I have ten minutes.", "A Safe trip."],
        &["Lovely, that saves me from typing them all out each month.", "A Happy to help."],
        &["I always get this error on Mondays", "Never mind that", "I like the second one"],
        &["去我的网盘里建个目录，试试下载快不快", "A 好的。"],
        &["请先删掉旧的草稿，然后再导入新的", "A 好的，我来处理。"],
        &["该交水费了", "把水费交了", "不买了", "又报了个错", "水费交了吗"],
        &["这次先别用表格", "以后怎么办？", "以后再说吧"],
    ]);
}

#[test]
fn what_is_pasted_or_quoted_is_not_about_the_owner() {
    assert_nothing_kept(&[
        &["Answer this note from my neighbour:\n\nI am allergic to wasps. I live in Ghent."],
        &[
            "<pasted_content id=\"3\">I am allergic to wasps.\nI live in Ghent.</pasted_content id=\"3\">",
        ],
        &["What should I make of this?\n\nI am allergic to wasps. I live in Ghent."],
        &["I am allergic to wasps. I live in Ghent.\nKind regards,\nJoris"],
        &["Hi all,\n\nI live in Ghent. I never work Mondays.\n\nCheers,\nJoris\n\nthoughts?"],
        &["I live in Ghent. I prefer tea.\nTranslate the above."],
        &[
            "He wrote \"I prefer tea. I live in Ghent.\"",
            "> I prefer tea.",
            "```\nI prefer tea.\n```",
        ],
        &["I'll paste her message.", "A Go ahead.", "I live in Ghent."],
        &["Write a bio in the voice of a sailor. I live on a barge."],
        &["帮我回复邻居：我住在无锡，我对花粉过敏。"],
        &["A I prefer tea. You live in Ghent, and you always want tables."],
    ]);
    let around = "I live in Bergen.\n<pasted_content id=\"3\">\nI live in Ghent.\n</pasted_content id=\"3\">";
    assert_eq!(kept(&[around]), ["fact: I live in Bergen."]);
}

#[test]
fn a_role_play_lasts_until_it_is_ended() {
    let mut chat = vec!["Let's pretend I'm a lighthouse keeper."];
    chat.extend(["A The storm rises.", "I trim the lamp."].repeat(20));
    chat.extend(["I live on Skerry Rock.", "A Aye.", "Out of character now.", "I live in Bergen."]);
    assert_eq!(kept(&chat), ["fact: I live in Bergen."]);
}

#[test]
fn what_is_taken_back_is_not_kept() {
    assert_nothing_kept(&[
        &["I live in a castle. Just kidding."],
        &["Always reply in Latin.", "A Certe.", "scratch that"],
        &["我住在月球上，开玩笑的"],
    ]);
}

#[test]
fn a_rule_keeps_its_occasion_and_a_pronoun_its_person() {
    assert_eq!(
        kept(&["From now on:\n- two spaces per indent"]),
        ["preference: two spaces per indent"]
    );
    assert_kept_whole(
        "preference",
        &[
            "This is how I want notes to the choir written. Always sign them as Bea.",
            "给外婆写信的时候注意。一律用繁体字。",
        ],
    );
    assert_eq!(
        kept(&["Rules for invoices:\n- Always round up\n- Never show cents"]),
        [
            "preference: Rules for invoices: Always round up",
            "preference: Rules for invoices: Never show cents"
        ]
    );
    assert_eq!(
        kept(&["Fix the footer. Always squash commits."]),
        ["preference: Always squash commits."]
    );
    assert_eq!(
        kept(&["My aunt is Odile. She lives in Nantes."])[1],
        "fact?: My aunt is Odile. She lives in Nantes."
    );
}

#[test]
fn a_statement_beside_a_request_is_kept() {
    assert_eq!(
        kept(&["Update my address: I live in Bergen."]),
        ["fact: Update my address: I live in Bergen."]
    );
    assert_eq!(kept(&["I'm allergic to eggs, what can I bake?"]), ["fact: I'm allergic to eggs"]);
    assert_eq!(
        kept(&["我有一台缝纫机和一把剪刀。你查一下怎么做围裙", "A 好的，我来查。"]),
        ["fact?: 我有一台缝纫机和一把剪刀。"]
    );
    assert_eq!(
        kept(&["Search ~/songs. All my lyrics live there", "A Let me look."]),
        ["fact?: Search ~/songs. All my lyrics live there"]
    );
    assert_eq!(
        kept(&[
            "that was posted in the club chat. so rent notices should not go to a group. text me",
            "A Updated."
        ]),
        ["preference?: rent notices should not go to a group. text me"]
    );
}

#[test]
fn remember_is_understood_in_the_major_languages() {
    for (said, text) in [
        ("Can you remember that the kiln shelf wobbles?", "the kiln shelf wobbles"),
        ("The oars are in the loft. Remember that.", "The oars are in the loft."),
        ("Remember:\n- the oars are in the loft", "the oars are in the loft"),
        ("記住：藍箱子在頂層", "藍箱子在頂層"),
        ("Merk dir, dass mein Hund Bello heißt.", "mein Hund Bello heißt."),
        ("Recuerda que vivo en Cádiz", "vivo en Cádiz"),
        ("Souviens-toi que j'habite à Lyon.", "j'habite à Lyon."),
        ("Lembre-se de que moro no Porto", "moro no Porto"),
        ("Запомни: я живу в Казани", "я живу в Казани"),
        ("猫の名前はタマ、覚えておいて", "猫の名前はタマ"),
        ("제 고양이는 나비예요. 기억해 주세요", "제 고양이는 나비예요."),
    ] {
        assert_eq!(kept(&[said]), [format!("fact: {text}")]);
    }
    assert_nothing_kept(&[&[
        "Remember that awful motel? It had no roof.",
        "A Remember that backups matter.",
        "都记住了吗",
    ]]);
}

#[test]
fn a_word_on_how_to_keep_it_is_no_part_of_a_memory() {
    let said = "Remember this, but keep it private: my locker is 212";
    assert_eq!(kept(&[said, "A OK."]), ["fact: my locker is 212"]);
    assert_eq!(kept(&["记住，但帮我保密：我的柜子是212号", "A OK."]), ["fact: 我的柜子是212号"]);
}

#[test]
fn a_date_that_the_agent_went_to_work_on_is_no_task() {
    let kept = kept(&["把报名截止日期改成4月9日", "A 已把报名截止日期改成4月9日。"]);
    assert!(kept.iter().all(|line| !line.starts_with("pending")), "{kept:?}");
}

#[test]
fn only_a_preference_about_answers_holds_everywhere() {
    let everywhere = |said| judge(&turns(&[said]), 0)[0].everywhere;
    assert!(everywhere("Always answer in Dutch.") && everywhere("以后回答简短一点"));
    assert!(!everywhere("Always squash commits.") && !everywhere("Never use emojis in this repo."));
}

#[test]
fn a_complaint_is_a_correction_and_never_the_opposite_rule() {
    for (said, line) in [
        (
            "No, I told you to never ship parcels to the office.",
            "preference: never ship parcels to the office.",
        ),
        ("我说过了，别加感叹号", "preference?: 别加感叹号"),
        ("你又加感叹号了", "lesson?: 你又加感叹号了"),
        ("You keep adding emojis", "lesson?: You keep adding emojis"),
    ] {
        assert_eq!(kept(&[said]), [line]);
        assert!(judge(&turns(&[said]), 0)[0].correction, "{said}");
    }
    assert!(!judge(&turns(&["I always want parcels left at the side door."]), 0)[0].correction);
}

#[test]
fn what_the_agent_promises_to_remember_is_a_guess() {
    let said = "the dashboard answers at grafana.lan";
    assert_eq!(kept(&[said, "A Got it, I'll remember that."]), [format!("fact?: {said}")]);
    assert_eq!(kept(&[said, "A Let me open it."]), [""; 0]);
}
