//! A repository's remote, without its login or the way that it is reached.

#[derive(Debug, PartialEq)]
pub(crate) enum Remote {
    /// As `host/owner/name`, in lower case.
    Hosted(String),
    /// A path on this machine.
    Local(String),
}

impl Remote {
    /// The remote `origin`, or else the first. The config's includes and commands are ignored.
    pub(super) fn in_config(config: &str) -> Option<Self> {
        let (mut section, mut urls) = ("", Vec::new());
        for line in config.lines().map(str::trim) {
            if line.starts_with('[') {
                section = line;
            } else if let Some((key, url)) = line.split_once('=')
                && section.starts_with("[remote ")
                && key.trim().eq_ignore_ascii_case("url")
            {
                urls.push((section.contains("\"origin\""), url.trim().trim_matches('"')));
            }
        }
        let (_, url) = urls.iter().find(|(is_origin, _)| *is_origin).or(urls.first())?;
        Some(Self::parse(&url.replace("\\\\", "\\")))
    }

    pub fn parse(url: &str) -> Self {
        let parts = match url.split_once("://") {
            Some(("file", path)) => return Self::Local(path.into()),
            Some((_, rest)) => rest.rsplit('@').next().and_then(|rest| rest.split_once('/')),
            // One letter before a colon is a drive.
            None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/')),
        };
        let Some((host, path)) = parts else { return Self::Local(url.into()) };
        let host = host.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or(host);
        let path = path.split(['?', '#']).next().unwrap_or(path).trim_matches('/');
        Self::Hosted(format!("{host}/{}", path.trim_end_matches(".git")).to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_reach_a_remote_gives_one_name() {
        for url in [
            "https://forge.example/Mill/kiln.git",
            "https://ines:s3cr/et@forge.example/mill/kiln/",
            "ssh://git@forge.example:2222/mill/kiln.git",
            "git@forge.example:mill/kiln.git",
            "https://forge.example/mill/kiln?token=abc",
        ] {
            assert_eq!(
                Remote::parse(url),
                Remote::Hosted("forge.example/mill/kiln".into()),
                "{url}"
            );
        }
        assert_eq!(Remote::parse("C:\\src\\kiln"), Remote::Local("C:\\src\\kiln".into()));
    }

    #[test]
    fn origin_comes_before_other_remotes() {
        let config = "[remote \"up\"]\n\turl = /a\n[remote \"origin\"]\r\n\tURL = \"/b\"\r\n";
        assert_eq!(Remote::in_config(config), Some(Remote::Local("/b".into())));
        assert_eq!(Remote::in_config("[submodule \"x\"]\n\turl = /a\n"), None);
    }
}
