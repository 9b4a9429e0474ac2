use super::*;

fn wrong(texts: &str, is_right: impl Fn(&PrivacyRequest) -> bool) -> Vec<(&str, PrivacyRequest)> {
    let read = texts.split('|').map(|text| (text.trim(), PrivacyRequest::in_text(text.trim())));
    read.filter(|(_, request)| !is_right(request)).collect()
}

fn is(discretion: Discretion, earlier: Earlier, later: Later) -> impl Fn(&PrivacyRequest) -> bool {
    move |request| {
        (request.discretion, request.earlier, request.later) == (discretion, earlier, later)
    }
}

#[test]
fn tags_hide_what_they_hold_however_they_are_typed() {
    for (text, left) in [
        ("a <private>b</private> c <PRIVATE >d\ne</Private> f", "a  c  f"),
        ("a <private>b <private>c</private> d</private> e", "a  e"),
        ("a <private>never closed", "a "),
        ("never opened</private> b", " b"),
        ("the `<private>` tag, a <privateer>", "the `<private>` tag, a <privateer>"),
    ] {
        assert_eq!(without_private(text), left);
    }
}

#[test]
fn a_request_beside_its_matter_covers_that_exchange_alone() {
    let unrecorded = "Off the record, I'm resigning | off the record I failed the exam
        | I sold the flat. Please don’t save that. | I owe Ann 400 but don't write it down
        | I had a scan (this is off-the-record) on Monday | Do not remember this: I smoke
        | I'd rather you didn't store this, but I was fired | Keep this out of your memory - I lied
        | I was fined. I don't want you to remember that | Don't record that I was in Leeds
        | 我下个月离职，这件事别记下来 | 不要记录这个：我欠了钱 | 這件事不要記下來，我離婚了
        | 我怀孕了别记下来 | 我换工作了，不要写进记忆里 | 别把这件事记下来，我挂科了";
    assert_eq!(wrong(unrecorded, is(Discretion::Unrecorded, Earlier::Nothing, Later::Nothing)), []);
    let private =
        "Remember this, but keep it private: I take lithium | Between you and me, I hate it here
        | I got the job. Don't tell anyone | Save this privately: my rent is 900
        | 记住这个，但要保密：我在吃药 | 我中奖了，别告诉别人 | 帮我保密，我在看心理医生";
    assert_eq!(wrong(private, is(Discretion::Private, Earlier::Nothing, Later::Nothing)), []);
}

#[test]
fn a_request_can_point_back_or_ahead() {
    let reach = |earlier, later| is(Discretion::Unrecorded, earlier, later);
    let back = "Oh, don't save that | That was off the record. What's for dinner? | Forget I said that
        | Please don't remember what I just told you | 刚才说的不要记下来 | 对了，这个别记 | 当我没说";
    assert_eq!(wrong(back, reach(Earlier::Exchange, Later::Nothing)), []);
    let ahead = "Don't record what I'm about to say | Can I tell you something off the record? | 下面这句话不要记";
    assert_eq!(wrong(ahead, reach(Earlier::Nothing, Later::Exchange)), []);
    let lasting = "Let's go off the record | Off the record. | From now on, don't save anything
        | Stop recording | 从现在开始不要记录 | 接下来的内容都不要记";
    assert_eq!(wrong(lasting, reach(Earlier::Nothing, Later::Conversation)), []);
    let open_ended = "Off the record until I say so | 不要记录，直到我说可以";
    assert_eq!(wrong(open_ended, reach(Earlier::Nothing, Later::UntilEnded)), []);
    let whole = "Don't remember this conversation | 这次对话不要保存";
    assert_eq!(wrong(whole, reach(Earlier::Conversation, Later::Conversation)), []);
    let ends =
        "OK, back on the record. | You can remember things again | 好了，可以继续记录了 | 恢复记录";
    assert_eq!(wrong(ends, |request| request.resumes), []);
}

#[test]
fn talk_about_recording_is_no_request() {
    let talk = "Don't forget to record this | I don't remember that | Don't store passwords in the repo
        | The minister spoke off the record | What does \"off the record\" mean? | Don't save the file yet
        | Why didn't you save that? | Forget what I said, use port 81 | The repo is private
        | Don't log this request's body | For the record, I like tea | Off the record is a good album
        | 别忘了记下来 | 要不要记下来？ | 这个要不要记录 | 日志不要记录密码 | 我不记得这件事 | 不要记错了
        | 我们签了保密协议 | 把两个数分别记下来 | 记录一下这件事";
    assert_eq!(wrong(talk, |request| request.discretion == Discretion::Open), []);
}

#[test]
fn an_echo_is_known_by_its_names_numbers_and_phrases() {
    let mut echoes = Echoes::default();
    echoes.learn(
        "I have an interview at Brightwell for 88000\n我打算明年搬去成都",
        Discretion::Unrecorded,
    );
    let is_echo = |text| echoes.in_text(text) == Discretion::Unrecorded;
    assert!(
        ["Good luck at Brightwell", "88000 is fair", "既然你明年搬去成都"].map(is_echo)
            == [true; 3]
    );
    assert!(["I have fixed the build", "我打算先跑测试"].map(is_echo) == [false; 2]);
}

#[test]
fn not_saving_a_file_is_no_request_but_staying_out_of_memory_is() {
    let unrecorded = "This stays out of your memory: I moved | Forget I said this afterwards, I resigned | 别记，我辞职了 | 我欠了钱，请不要保存";
    assert_eq!(wrong(unrecorded, |request| request.discretion == Discretion::Unrecorded), []);
    let open = "改完了，先别保存 | 不要保存 config.yaml | 别存，直接覆盖";
    assert_eq!(wrong(open, |request| request.discretion == Discretion::Open), []);
}
