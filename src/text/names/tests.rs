use super::*;

/// Each person as `names=role`.
fn people(text: &str) -> String {
    let found = mentions(text).into_iter().filter(|mention| mention.evidence == Evidence::Person);
    let shown = |mention: Mention| {
        format!("{}={}", mention.names.join("/"), mention.role.map_or("", |role| role.key))
    };
    Vec::from_iter(found.map(shown)).join(" ")
}

#[test]
fn people_are_known_by_the_words_around_them() {
    let cases = [
        ("My little sister Ines moved to Porto", "Ines=sister"),
        ("Ines is my sister", "Ines=sister"),
        ("Ask Ines Duarte, my accountant, about it", "Ines Duarte=accountant"),
        ("The owner's son is called Will", "Will=son"),
        ("Her GP is Dr. Okoro", "Dr. Okoro="),
        ("Ines is my sister's friend", "=sister"),
        ("Tariq prefers calls, and goes by Taz", "Tariq/Taz="),
        ("Ring Mum on Sunday", "=mother"),
        ("my daughter 糖糖 (Candy) is six", "糖糖/Candy=daughter"),
        ("我女兒糖糖對雞蛋過敏，英文名叫Candy", "糖糖/Candy=daughter"),
        ("我儿子叫子墨，今年五岁", "子墨=son"),
        ("子墨是我儿子", "子墨=son"),
        ("子墨对鸡蛋过敏", "子墨="),
        ("同事郑凯负责前端，有事找老贺", "郑凯=colleague 老贺="),
        ("水电是梁师傅做的", "梁师傅="),
        ("我妈高血压，不能吃咸的", "=mother"),
    ];
    let found = cases.map(|(text, _)| (text, people(text)));
    assert_eq!(found, cases.map(|(text, expected)| (text, expected.into())));
}

#[test]
fn other_words_are_no_people() {
    for text in [
        "The package manager Yarn is slow on Monday",
        "Use `Ledger` in src/Main.rs",
        "Her mother is Italian",
        "看看小区门口的猫粮，谢谢",
        "我们的客户端周末上线",
        "她妈妈叫我早点来",
    ] {
        assert_eq!(people(text), "", "{text}");
    }
}

#[test]
fn a_name_is_found_as_whole_words_and_a_role_in_either_language() {
    let has = |text: &str, name: &str| searchable(text, &mentions(text)).contains(&key(name));
    assert!(has("Both routers' lights", "Router") && has("周末陪我妈去医院", "my mum"));
    assert!(has("给糖糖买书", "糖糖") && has("the well-pump's seal", "Well Pump"));
    assert!(!has("a dynasty", "NAS") && !has("it will rain", "Will") && !has("her mum", "my mum"));
}

#[test]
fn things_follow_an_article_or_open_a_clause() {
    assert_eq!(things("The new boiler leaks, so check the file"), ["boiler"]);
    assert_eq!(things("我们家的阳台要封，已经完成"), ["阳台"]);
}
