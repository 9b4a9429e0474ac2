//! Secrets that only their place gives away.

use super::*;

#[test]
fn a_password_may_be_any_word() {
    assert_masks(
        "password: «darling»
        Our wifi password is «dragonfly».
        my password is «seaweed» and the name is the same
        The guest password is «marvellous»
        | Password | «darling» |
        wifi pass: «lantern»
        Streaming password - «dragonfly»
        邮箱 ines@shop.test 密码 «lantern»
        user ines password «lantern»
        log in as ines with «Tiger99x»
        路由器密码是«天王盖地虎»。
        **SMTP_PASSWORD** - it had lapsed («Fern2025!» → «moss-4410!»)
        The password that we agreed on last week, «Kiln#77x», still works
        数据库的密码我刚才重置过，现在应该是 «Kiln#77x»",
    );
}

#[test]
fn a_password_follows_its_users_name() {
    assert_masks(
        r#"sign in with ines@shop.test / «Fern7!moss»
        credentials: deploy / «lantern»
        creds: admin / «R00t@2031»
        Grafana is at port 3000 (admin/«Kiln#77x»)
        the test account is ines:«tiger99»
        用 ines / «tiger99» 登录
        账号：ines/«tiger99»
        db.test:5432:shop:ines:«lantern»
        *:*:*:postgres:«tiger99»
        pymysql.connect(host, 'ines', '«lantern»', 'shop')
        DriverManager.getConnection(url,¶  "ines",¶  "«lantern»");
        smtp.login("ines@shop.test", "«lantern»")
        requests.get(url, auth=('ines', '«lantern»'))
        open_db("root", "«tiger99»")"#,
    );
}

#[test]
fn a_password_is_a_commands_argument_or_input() {
    assert_masks(
        r#"sqlplus ines/«lantern»@//db:1521/shop
        expdp ines/«lantern»@shop directory=out
        echo 'ines:«lantern»' | sudo chpasswd
        chpasswd <<< "ines:«lantern»"
        echo «lantern» | sudo -S reboot
        echo "«lantern»" | docker login -u ines --password-stdin
        htpasswd -bc users ines «lantern»
        smbclient //nas/share -U ines%«lantern»
        anytool -u ines -p «Tiger99x»
        machine nas.test login ines password «lantern»
        nmcli dev wifi connect Attic password «lantern»
        openssl pkcs12 -in a.p12 -passin pass:«lantern»
        keytool -list -storepass «lantern»
        ALTER USER ines IDENTIFIED WITH mysql_native_password BY '«lantern»';
        https://weather.test/now?q=York&appid=«0a1b2c3d4e5f60718293a4b5c6d7e8f9»&units=si"#,
    );
}

#[test]
fn a_record_or_a_column_names_its_value() {
    assert_masks(
        r#"- name: DB_PASSWORD¶  value: «lantern»¶- name: DB_HOST¶  value: attic
        - value: «lantern»¶  name: DB_PASSWORD
        {"name": "API_TOKEN", "value": "«abc123def»"}
        <add key="MailPassword" value="«lantern»" />
        put-parameter --name /shop/db/password --value «lantern»
        | Site | User | Password | Note |¶|---|---|---|---|¶| NAS | ines | «lantern» | attic |¶| Mail | ines | `«a,b#9»` | |¶| Bank | ines | n/a | |
        | 服务 | 密码 |¶| --- | --- |¶| 邮箱 | «88886666» |¶¶| a | other |
        name,url,password¶"NAS, attic",nas.test,«lantern»¶mail,mail.test,«tiger99»
        user	PIN¶ines	«4821»
        USER   PASSWORD¶ines   «tiger99»"#,
    );
}

#[test]
fn an_answer_is_known_by_its_question() {
    assert_masks(
        r#"What is the password?¶«lantern»
        assistant: What's the NAS password? I need it to mount the share.¶user: it's «lantern», thanks
        assistant: "Please send me the API key."¶user: "«abc123def456»"
        assistant: Which PIN do you use?¶user: Sender (untrusted metadata):¶```json¶{}¶```¶¶[Tue 2026-02-03 17:57] «4821»
        助手：路由器的密码是多少？¶用户：是«tiger99»
        What is the password?¶I don't know
        assistant: Shall I reset the password?¶user: proceed
        assistant: What is the password?¶user: let me check
        assistant: Which password manager do you use?¶user: Dashlane
        助手：密码是多少？¶用户：我不记得了
        assistant: What is the door PIN?¶user: 4821"#,
    );
}

#[test]
fn cards_go_with_their_codes_and_dates() {
    assert_masks(
        "Use «4242 4242 4242 4242», exp «09/31», CVV «123» for the 250 deposit
        «5555-5555-5555-4444» «09/31» «123»
        amex «3782 822463 10005», and the code on the back is «1234»
        卡号«6200000000000005»，有效期«2031年9月»，安全码«123»
        my card is «4242 4242 4242 4243»
        the cvc is «123»
        order 4242424242424242 and parcel 4242 4242 4242 4243
        at 1772600000000000 it was 0.4242424242424242",
    );
}

#[test]
fn words_that_are_only_like_labels_are_spared() {
    assert_masks(
        r#"Boarding pass: BA2490
        Museum pass: EUR45/week
        Token: BEP-20
        | Token | Use |¶|---|---|¶| `quoteBlockBorder` | Frames |
        const hasApiKey = savedModel ? 1 : 0
        getUserMedia is in [it](js/record.js#L10-L24)
        Design token: color-accent-500
        The password is missing, or the password is expired.
        Once the password is submitted, check it
        | Field | Password | Token |¶|---|---|---|¶| Needed | yes | optional |
        | username | password | email |¶|---|---|---|
        - name: DB_PASSWORD¶  valueFrom: vault¶- name: MODE¶  value: release
        journalctl -u nginx -p warning && docker run -u app -p 8080:80 shop
        button.connect("clicked", "on_click") and login(user, password)
        Log in with Google / GitHub, as user ines on linux/amd64
        src/main.rs:1234:std::fs::read and 2001:4860:4860:abcd:8888
        密码是必填项，密码是加密存储的"#,
    );
}

#[test]
fn identity_numbers_are_known_and_not_masked() {
    for text in [
        "我的是11010519491231002X",
        "It is 110105 19491231 002X.",
        "mine is 078-05-1120",
        "My passport number is X1234567",
        "护照号码：E12345678",
        "National Insurance no. QQ 12 34 56 C",
        "| Name | Passport |\n|---|---|\n| Ines, who flies out on the first of the month and is back a week later | 533401872 |",
    ] {
        assert!(holds_identity_number(text) && mask(text).count == 0, "{text}");
    }
    for text in [
        "订单 110105194912310021",
        "My passport expires on 2031-05-11",
        "The passport office's phone is 0300 222 0000",
        "call 555-010-1234 about the meeting 1234567",
        "提醒我2031年10月15日之前换护照",
    ] {
        assert!(!holds_identity_number(text), "{text}");
    }
}
