//! Which things have one value at a time, and whether two values are of a kind.

use super::gist::{Class, Term};

/// English entries are stems. Each of these takes any short value.
const SETTINGS: &str = "name nicknam address email timezon editor shell theme languag browser branch \
    region hostnam usernam host url domain model font level mode birthday <home> <employer> \
    地址 邮箱 时区 编辑器 主题 语言 浏览器 分支 域名 用户名 模型 字体 级别 模式 昵称 生日";
/// These take a number or a time.
const MEASURES: &str = "port ip version number phone budget rent salari price limit timeout deadlin size weight \
    code extens quota dose standup locker rate interv retent target goal count ttl threshold \
    端口 版本 号码 电话 手机号 预算 房租 工资 价格 上限 超时 日期 时间 体重 密码 剂量 大小 阈值 周会 例会 站会 工位 车位";
/// These take one person.
const ROLES: &str = "dentist doctor gp manag boss landlord landladi account therapist barber vet lawyer \
    trainer coach owner lead maintain supervisor contact <called> \
    牙医 医生 经理 老板 房东 会计 律师 教练 负责人 导师 主管 领导";
/// Capitalised words that are no town, firm or person, so that they can hold beside one.
const BROAD_NAMES: &str = "england scotland wale ireland uk us usa america europ asia china japan germani franc \
    spain itali canada australia india california texa english british american chines german french \
    italian spanish indian irish japanes linux mac maco window ubuntu debian arch vim neovim emac helix \
    postgr rust python android iphon firefox chrome zsh slack notion obsidian home night town";
pub(super) const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
pub(super) const MONTHS: &str = "januari februari march april may june juli august septemb octob novemb decemb \
    feb apr aug sept oct nov dec";
pub(super) const TIME_WORDS: &str = "at am pm everi noon next this of morn afternoon even night \
    周 星 期 每 点 半 号 日 月 年 天 上 下 中 午 早 晚 凌 晨 本 这 个";
/// Each line holds units that measure the same thing.
const DIMENSIONS: &[&str] = &[
    "ms millisecond s sec second m min minut h hr hour day week month year 毫 秒 分 钟 小 时",
    "kb mb gb tb kib mib gib",
];
const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金";
const CITIES: &str = "北京 上海 广州 深圳 杭州 南京 成都 重庆 武汉 西安 苏州 天津 长沙 厦门 青岛 郑州 合肥 宁波 大连 \
    沈阳 济南 福州 昆明 无锡 珠海 东莞 佛山 香港 台北 东京 伦敦 纽约 新加坡 哈尔滨";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attribute {
    Setting,
    Measure,
    Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Holds a number, a day or a time.
    Quantity,
    Name,
    City,
    Other,
}

pub(super) fn attribute(subject: &[Term]) -> Option<Attribute> {
    let last = subject.last()?;
    let ending: String =
        subject[subject.len().saturating_sub(3)..].iter().map(|term| term.text.as_str()).collect();
    let ends_in = |list: &str| {
        last.is(list) || list.split(' ').any(|word| !word.is_ascii() && ending.ends_with(word))
    };
    if subject.iter().any(|term| term.is("favorit default prefer")) || ends_in(SETTINGS) {
        Some(Attribute::Setting)
    } else if ends_in(MEASURES) {
        Some(Attribute::Measure)
    } else {
        ends_in(ROLES).then_some(Attribute::Role)
    }
}

pub(super) fn kind(value: &[Term]) -> Kind {
    let spelled: String = value.iter().map(|term| term.text.as_str()).collect();
    let surname =
        value.iter().find(|term| !term.is("老 小")).filter(|term| term.class == Class::Character);
    if CITIES.split(' ').any(|city| city == spelled) {
        Kind::City
    } else if value.len() <= 4
        && surname.is_some_and(|term| SURNAMES.contains(&term.text))
        && !value.get(1).is_some_and(is_quantity)
    {
        Kind::Name
    } else if value.iter().any(is_quantity) {
        Kind::Quantity
    } else if value
        .iter()
        .all(|term| (term.class == Class::Name || term.is("dr mr mrs ms")) && !term.is(BROAD_NAMES))
    {
        Kind::Name
    } else {
        Kind::Other
    }
}

/// With one of these, a clause adds a case or makes an exception.
pub(super) fn is_qualifier(term: &Term) -> bool {
    term.is("also too anoth other second sometim when while dure until onli except unless but or \
        today tonight tomorrow temporarili 也 还 另 又 或 但 暂 偶")
}

pub(super) fn is_person(subject: &[Term]) -> bool {
    const PEOPLE: &str = "he she they you son daughter sister brother mother father mum mom dad wife husband partner friend";
    matches!(subject, [only] if only.class == Class::Name)
        || subject.last().is_some_and(|term| term.is(PEOPLE) || term.is(ROLES))
}

pub(super) fn is_quantity(term: &Term) -> bool {
    term.class == Class::Number || term.is(DAYS) || term.is(MONTHS)
}

/// The town or firm in "York, for work" and "Norvik as a tester", unless the rest limits it.
pub(super) fn proper_name(value: &[Term]) -> Option<&[Term]> {
    const SPELLS: &str = "day week weekend month summer winter holiday while time";
    let length = value.iter().take_while(|term| term.class == Class::Name && !is_quantity(term));
    let (name, rest) = value.split_at(length.count());
    let is_detail = match rest {
        [] => true,
        [at, month] if at.is("at") => month.is(MONTHS),
        [first, ..] => {
            first.is("as with for last")
                && (first.is("last") || !rest.iter().any(|term| term.is(SPELLS) || term.is(DAYS)))
        }
    };
    (is_detail && !name.is_empty()).then_some(name)
}

/// A name less the place that follows it, or else the whole value.
pub(super) fn before_place(value: &[Term]) -> &[Term] {
    let end = value.iter().position(|term| term.is("at")).filter(|end| *end > 0);
    let is_place = |end: &usize| {
        value[end + 1..].iter().all(|term| term.class == Class::Name && !term.is(DAYS))
    };
    &value[..end.filter(is_place).unwrap_or(value.len())]
}

pub(super) fn is_unit(term: &Term) -> bool {
    term.is(TIME_WORDS) || DIMENSIONS.iter().any(|units| term.is(units))
}

/// What a quantity is counted in, with one name for all the units of a dimension.
fn units(value: &[Term]) -> Vec<&str> {
    let mut units: Vec<&str> = value
        .iter()
        .filter(|term| !is_quantity(term) && !term.is(TIME_WORDS))
        .filter(|term| !term.is("元 块 $ £ € ¥ dollar euro pound"))
        .map(|term| DIMENSIONS.iter().copied().find(|units| term.is(units)).unwrap_or(&term.text))
        .collect();
    units.dedup();
    units
}

/// Whether two quantities measure the same thing: "9 am" and "10:30", but not "3 km" and "3 kg",
/// nor a day and an hour. After "changed to", the new one may leave the unit or the hour unsaid.
pub(super) fn same_unit(new: &[Term], old: &[Term], became: bool) -> bool {
    let names_day = |value: &[Term]| {
        value
            .iter()
            .any(|term| term.is(DAYS) || term.is(MONTHS) || term.is_date() || term.is("周 期 月"))
    };
    let names_hour =
        |value: &[Term]| value.iter().any(|term| term.is("am pm 点") || term.text.contains(':'));
    (units(new) == units(old) || became && new.len() == 1 && !names_hour(new))
        && names_day(new) == names_day(old)
        && (became || !names_day(old) || names_hour(new) >= names_hour(old))
}
