//! The protocol and the tools, as a remote client meets them.

use super::*;

#[test]
fn a_client_gets_the_same_tools_and_no_session_that_another_could_take() {
    let home = home_with_two_gates();
    let (owner, guest) = (add_token(&home, "laptop", "owner"), add_token(&home, "kiosk", "guest"));
    let server = Server::start(&home, &[]);
    let request = |method: &str, params: Value| {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        server.post(&owner, &[], &message.to_string())
    };
    let info = json!({ "name": "test", "version": "1" });
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info });
    let answer = request("initialize", hello);
    assert!(answer.body.contains("2025-06-18") && !answer.head.contains("mcp-session-id"));

    let listed: Value = serde_json::from_str(&request("tools/list", json!({})).body).unwrap();
    let on_pipes = crate::mcp_client::Client::start(&home, &[]).request("tools/list", json!({}));
    assert_eq!(listed["result"]["tools"], on_pipes["result"]["tools"]);

    let (session, search) =
        ([("Mcp-Session-Id", "1")], tool_call("memory_search", json!({ "query": "gate" })));
    assert!(server.post(&owner, &session, &search).body.contains("back gate"));
    assert!(!server.post(&guest, &session, &search).body.contains("back gate"));
    assert_eq!(server.send(&session, &search).status, 401);
}

#[test]
fn the_servers_own_folder_is_neither_a_project_nor_excluded_for_its_clients() {
    let home = Home::new();
    let folder = home.path().join("mill");
    std::fs::create_dir_all(folder.join(".git")).unwrap();
    home.write(".otolith/config.toml", "[capture]\nexclude = ['~/mill']\n");
    let server = Server::spawn(home.command(&["--json", "mcp", "--http", "0"]).current_dir(folder));
    let saved = server.call(server.token(), "memory_add", json!({ "text": "蜂箱放在果园北边" }));
    assert_eq!(saved["isError"], false, "{saved}");
    assert_eq!(home.json(&["list"])["items"][0]["project"], Value::Null);
    assert!(server.search(server.token(), "蜂箱").contains("果园北边"));
}
