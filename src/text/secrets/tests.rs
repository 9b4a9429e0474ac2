//! Tokens are put together at run time, so that no scanner takes this file for a leak.

mod places;

use proptest::prelude::*;

use super::*;
use crate::text::seeded::seeded;

fn noise(length: usize) -> String {
    "q7Zk2Vb9XmT4rLw8Hc3NpY6dFs5Gj1Ue".chars().cycle().take(length).collect()
}

/// In each line, secrets stand between `«` and `»`, and `§` is 40 random characters.
fn assert_masks(lines: &str) {
    let mut wrong = Vec::new();
    for marked in
        lines.trim().lines().map(|line| line.trim().replace('§', &noise(40)).replace('¶', "\n"))
    {
        let pieces: Vec<&str> = marked.split(['«', '»']).collect();
        let expected: Vec<&str> = pieces.iter().copied().step_by(2).collect();
        let (text, expected) = (pieces.concat(), expected.join(MASK));
        let masked = mask(&text);
        let is_right = masked.text == expected
            && masked.count == pieces.len() / 2
            && mask(&expected).count == 0;
        if !is_right {
            wrong.push(format!("{marked}  =>  {}", masked.text));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tokens_are_known_by_their_shape() {
    let prefixes = "sk- sk-proj- sk-ant-api03- ghp_ github_pat_ glpat- xoxb-12-34- sk_live_ AIza ya29. npm_ \
        pypi- hf_ SG.a. AGE-SECRET-KEY-1 AKIA LTAI AKID 1//0 7012345678: eyJhbGciOiJI.eyJzdWIiOiIx.";
    for prefix in prefixes.split(' ') {
        assert_masks(&format!("Try «{prefix}§». Then retry\n用这个«{prefix}§»试试"));
    }
    assert_masks(&format!("«M{}.{}.{}»", noise(25), noise(6), noise(38)));
    assert_masks(&format!("api_key=\"«{}»\" ok", noise(900)));
}

#[test]
fn addresses_keep_all_but_their_credentials() {
    assert_masks(
        "postgres://app:«s3cr@t/x»@db.test:5432/shop
        redis://:«plainword»@cache.test
        https://«§»@git.test/a.git
        postgres://postgres:«postgres»@localhost/postgres
        app:«tiger99»@tcp(db:3306)/shop
        https://api.test/v1?city=york&api_key=«abcdef»&units=si
        https://hooks.slack.com/services/«T01/B02/§»
        https://open.feishu.cn/open-apis/bot/v2/hook/«0a1b2c3d-1111-2222-3333-444455556666»
        https://oapi.dingtalk.com/robot/send?access_token=«§»
        https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«0a1b2c3d-1111-2222-3333-444455556666»
        https://api.telegram.org/bot«7012345678:§»/getMe",
    );
}

#[test]
fn settings_headers_and_commands() {
    assert_masks(
        r#"export BILLING_API_KEY=«§» and the job runs at dawn
        DB_PASS=«tiger»
        X-Api-Key: «abcdefghijklmnop»
        PGPASSWORD=«tiger» psql
        STRIPE_KEY_PROD = "«§»"
        aws_secret_access_key = «§/+a»
        {"clientSecret": "«abcdefgh»", "password": "«two words»", "port": 80}
        {\"password\":\"«tiger»\"}
        password: «swordfish»
        - **Password**: «Tr0ub4dor&3»
        - **Password:** `«tiger»`
        Password (staging): «tiger99»
        Password:¶«tiger99»¶next
        | password | «tiger99» |
        <password>«tiger99»</password>
        Server=db;Password=«tiger»;Database=shop
        deploy --password «tiger» --token=«abc123def» --verbose
        curl -H "Authorization: Bearer «§»" https://api.test
        Authorization: Basic «dXNlcjpwYXNz»
        send Bearer «§» with it
        curl -H 'Cookie: «sid=abc123def; theme=dark»' https://a.test
        curl -s \¶  -u ines:«tiger» https://a.test
        mysql -u root -p«tiger» shop
        sshpass -p '«two words»' ssh -p 22 nas
        redis-cli -h cache -a «tiger»
        CREATE USER ines IDENTIFIED BY '«tiger»';"#,
    );
}

#[test]
fn passwords_in_prose() {
    assert_masks(
        "my wifi password is «hunter2».
        the password for the NAS is '«blue fish 9»'
        The password is «swordfish», don't share it
        my passphrase is «correct horse battery staple»
        I changed the password to «Maple-2031» yesterday
        changed my bank password from «old1pass» to «new2pass»
        The admin password has been reset to «x9!kLm»
        The router password is now «Kiln#77»
        the password to the attic server is: «Kiln#77»
        wifi password for guests: «Kiln#77»
        log in with user ines and password «tiger99» please
        the password's «tiger99»
        You need the password? It's «tiger99»
        «tiger99» is my wifi password
        the login password is «admin / tiger99»
        my password is «sunshine» by the way
        The password is «Tiger 99»
        user admin pass «tiger99»
        The login is admin / «tiger99»
        I use \"«hunter2»\" for my password
        my backup code is «8841-2290»
        seed phrase: «kiln ferry walnut amber otter lantern pebble quilt raven sorrel timber violet»
        把密码从 «abc123» 改成 «def456»
        密码就用 «tiger99» 吧
        账号是 admin/«tiger99»
        My card PIN is «4821»
        my API key is «§»
        here's the token for the bot: «§»
        the new key is «§»
        密码是 «abc123»
        路由器密码：«Kiln#77»，别告诉别人
        数据库密码已经改成了«Maple2031»。
        WiFi密码«88886666»
        我的邮箱密码是«sunshine»
        口令是“«芝麻开门»”
        密码改了，新的是 «tiger99»
        接口的密钥为 «§»
        服务器 password 是 «tiger99»
        the password is «hunter2». Type «hunter2» twice, not hunter22",
    );
}

#[test]
fn ordinary_text_is_spared() {
    assert_masks(
        r#"the password is wrong
        The password is stored in 1Password.
        The password is too short, and the password was changed last week
        My password is case-sensitive
        the password is 16 characters long
        the password for the NAS is in the drawer
        I changed the password to something stronger
        Reset the password to unlock the account
        The password reset page is broken
        Bitwarden is my password manager
        I forgot my password, my username is ines1990
        Password: required
        password: ${DB_PASSWORD}
        password = os.environ["DB_PASSWORD"]
        fn login(password: &str, token: Option<String>)
        password=$PASSWORD API_KEY=<your key> TOKEN=xxxx
        the API key is OPENAI_API_KEY
        PASSWORD_FILE=/run/secrets/db PWD=/home/ines
        private key: ~/.ssh/id_ed25519
        max_tokens=4096, token count: 1200, token_limit=128k
        The secret is patience. The key is practice.
        commit 9fceb02d0ae598e95dc970b74767f19372d61af8
        the cache key is 0a1b2c3d-1111-2222-3333-444455556666
        <!-- otolith:message host=openclaw conversation=agent:main:main id=a1b2c3d4 -->
        sk-learn-pipeline-for-text-2024 and task-§
        https://a.test:8080/@ines and ssh://git@a.test/x and https://user:<password>@a.test
        mysql -u root -p shop && mkdir -p out
        Cookie: chocolate chip
        let secret_key = SecretKey::from_pem(pem)?; const SERVER: Token = Token(0);
        http://user:password@proxy.test:9090 and the login is at shop.test/login2fa
        密码用 bcrypt 加密
        The door code is 4821, my locker is 212, the garage PIN is 7788
        门禁密码是 4821#
        密码是错的，密码忘了，密码至少8位
        密码管理器是 Bitwarden
        密码是2024年改的
        It starts with -----BEGIN PRIVATE KEY----- as usual"#,
    );
}

#[test]
fn a_private_key_goes_and_its_line_breaks_stay() {
    let marker = |verb: &str| format!("-----{verb} RSA {} KEY-----", "PRIVATE");
    let (begin, end, line) = (marker("BEGIN"), marker("END"), noise(64));
    for (text, expected) in [
        (format!("a\r\n{begin}\r\n{line}\r\nAb==\r\n{end}\r\nb"), "a\r\n[masked]\r\n\r\n\r\n\r\nb"),
        (format!("{begin}\n{line}\n{line}\nThat is all"), "[masked]\n\n\nThat is all"),
        (format!("The end:\n{line}\nAb==\n{end}"), "The end:\n[masked]\n\n"),
        (format!(r#"{{"pem": "{begin}\n{line}\n{end}"}}"#), r#"{"pem": "[masked]"}"#),
        (format!(r"{begin}\n{line}\n{line}…"), "[masked]…"),
    ] {
        assert_eq!(mask(&text).text, expected);
    }
}

#[test]
fn a_value_from_an_earlier_message_is_masked() {
    let known = values("the NAS password is tiger99!");
    assert_eq!(mask_known("Logged in with tiger99.", &known).text, "Logged in with [masked].");
    assert!(values("DB_PASSWORD=postgres").is_empty());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn masking_keeps_lines_and_settles(
        text in "(password|api_key|密码|是| is | to |Cookie|curl -u |mysql -p|://|sk-|tiger99|q7Zk2Vb9XmT4rLw8Hc3N|\
            -----BEGIN PRIVATE KEY-----|END PRIVATE KEY|what |user: |login\\(|echo |chpasswd|name: |value|4242 |[|?/]|[ =:@'\"“”\n\\\\,(]|\\PC){0,16}"
    ) {
        let once = mask(&text);
        prop_assert_eq!(once.text.matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(mask(&once.text).count, 0);
        prop_assert!(!holds_identity_number(&text) || text.contains(char::is_numeric));
    }

    #[test]
    fn a_generated_value_is_masked_wherever_it_repeats(value in "[A-Za-z0-9]{40}", words in "[a-z 好]{0,20}") {
        let text = format!("{words} SHOP_API_KEY={value} {words}\nhttps://u:{value}@a.test {words}{value}");
        prop_assert!(!mask(&text).text.contains(&value));
    }
}

#[test]
fn a_label_may_be_a_heading_or_an_outer_bullet() {
    assert_masks(
        "## WiFi password¶¶«Hunter4xyz»
         ## 邮箱密码¶- «Hunter4xyz»
         - Password:¶  - «Hunter4xyz»
         **NAS password**¶1. «Hunter4xyz»
         **WiFi password:**¶- «Hunter4xyz»
         **邮箱密码：**¶«Hunter4xyz»
         - **Router password**¶  - «Hunter4xyz»
         The router password is now «Kx9!mmz2» (was «Pq7#aab1»)
         ## Forgot password¶* PR#1234
         ## 修改密码¶v2.3.1
         ## Password¶- Rotate it monthly
         - **Session Key**: agent:main:telegram:direct:123456789",
    );
}
