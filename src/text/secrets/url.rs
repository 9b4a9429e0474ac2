//! The credentials in `scheme://user:password@host`. Those in a query have labels like any other.

use memchr::memmem;

use super::{Spans, ahead, behind, leading, looks};

const REACH: usize = 300;

pub(super) fn find(text: &str, spans: &mut Spans) {
    for at in memmem::find_iter(text.as_bytes(), "://") {
        credentials(text, at + "://".len(), spans);
    }
    // Go's MySQL driver has no scheme: `user:password@tcp(host)/name`.
    for at in memmem::find_iter(text.as_bytes(), "@tcp(") {
        let login = behind(text, at, REACH).rsplit([' ', '"', '\'', '`', '=']).next();
        credentials(text, at - login.map_or(0, str::len), spans);
    }
}

fn credentials(text: &str, start: usize, spans: &mut Spans) {
    let url = leading(ahead(text, start, REACH), |c| c.is_ascii_graphic() && !"\"`".contains(c));
    let Some(first_at) = url.find('@') else {
        return;
    };
    // People leave `@` and `/` unescaped in passwords, so the host starts after the last `@`.
    let host = leading(&url[first_at..], |c| !"/?,".contains(c));
    let host = if host.contains(['.', ':']) {
        host
    } else {
        leading(&url[first_at..], |c| !"?,".contains(c))
    };
    let host_end = first_at + host.len();
    let login = &url[..url[..host_end].rfind('@').unwrap_or(first_at)];
    match login.split_once(':') {
        Some((user, password)) if !user.contains(['/', '[', '?']) => {
            let port = leading(password, |c| c.is_ascii_digit());
            let is_port = !port.is_empty() && password[port.len()..].starts_with(['/', '?', ',']);
            if !is_port && !looks::is_placeholder(password) {
                spans.push(start + user.len() + 1..start + login.len());
            }
        }
        None if !login.contains('/') && looks::is_random(login) => {
            spans.push(start..start + login.len())
        }
        _ => {}
    }
}
