//! Reaching a server through the proxy that the environment names.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;

use super::endpoint::{embeddings, home_with};
use crate::http_mock::{Mock, Reply};
use crate::support::Home;

/// A name that can't be looked up, so only a proxy can reach it.
fn name_server(home: &Home, scheme: &str) {
    let config = format!("[meaning]\nurl = '{scheme}://vectors.invalid/v1'\nmodel = 'subjects'\n");
    home.write(".otolith/config.toml", config);
}

/// A SOCKS5 proxy that joins every caller to `target`. It reports the names that it was asked for.
fn socks(target: &Mock) -> (String, mpsc::Receiver<String>) {
    let (listener, (names, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("socks5://{}", listener.local_addr().unwrap());
    let target = target.url["http://".len()..].to_string();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let take = |client: &mut TcpStream, count: u8| {
                let mut bytes = vec![0; count.into()];
                client.read_exact(&mut bytes).map(|()| bytes).unwrap()
            };
            let methods = take(&mut client, 2)[1];
            take(&mut client, methods);
            client.write_all(&[5, 0]).unwrap();
            let name_length = take(&mut client, 5)[4];
            names.send(String::from_utf8(take(&mut client, name_length)).unwrap()).unwrap();
            take(&mut client, 2);
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            let server = TcpStream::connect(&target).unwrap();
            let ends =
                [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)];
            for (mut from, mut to) in ends {
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    (url, asked)
}

#[test]
fn a_socks_proxy_is_used_and_looks_the_name_up() {
    let (mut home, server) = home_with(embeddings);
    let (proxy, asked) = socks(&server);
    name_server(&home, "http");
    home.set("all_proxy", &proxy);
    assert_eq!(home.json(&["model", "embed", "kitten"])["vector"][0], 1.0);
    assert_eq!(asked.try_recv().unwrap(), "vectors.invalid");
}

#[test]
fn https_proxy_comes_before_all_proxy_and_is_named_without_its_password() {
    let (mut home, server) = home_with(embeddings);
    let ((socks, asked), proxy) = (socks(&server), Mock::start(|_| Reply::Body(502, Vec::new())));
    name_server(&home, "https");
    home.set("all_proxy", &socks);
    home.set("https_proxy", &proxy.url.replace("//", "//ines:hunter2@"));
    let error = home.error(&["model", "embed", "kitten"]);
    assert_eq!(proxy.requests()[0].path, "vectors.invalid:443");
    assert!(asked.try_recv().is_err());
    assert!(
        error.contains("through the proxy at 127.0.0.1:") && !error.contains("hunter2"),
        "{error}"
    );

    home.set("https_proxy", "gopher://ines:hunter2@127.0.0.1");
    let error = home.error(&["model", "embed", "kitten"]);
    assert!(
        error.contains("$https_proxy is not the address") && !error.contains("hunter2"),
        "{error}"
    );
}
