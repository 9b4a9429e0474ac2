//! Notes are rendered, and nothing in them is lost or comes alive.

use super::{Site, between, cards, without_tags};
use crate::support::Home;

fn rendered(site: &Site, query: &str) -> String {
    let page = site.page(&format!("/file?path=memory/note.md&{query}"));
    between(&page, "<section class=\"panel\">", "</section>")[0].to_string()
}

fn with_note(text: &str) -> (Home, Site) {
    let home = Home::new();
    home.write("memory/note.md", text);
    let site = Site::start(&home, &[]);
    (home, site)
}

#[test]
fn markup_is_rendered_and_code_is_exact() {
    let code = "def f(n):\n    return n**8 * 2**n  # [a]: **注意：**\n";
    let (_home, site) = with_note(&format!(
        "---\nname: Kiln\n---\n# Firing\n- **Hot** `a**b`\n  - inner\n\n```py\n{code}```\n\n**注意：**先备份\n\n| a | b |\n| - | -: |\n| 1 | 2 |\n"
    ));
    let html = rendered(&site, "");
    for part in [
        "<dt>name</dt><dd>Kiln</dd>",
        "Firing</h2>",
        "<strong>Hot</strong> <code>a**b</code>",
        &format!("<pre><code>{code}</code></pre>"),
        "<strong>注意：</strong>先备份",
        "<td>2</td>",
    ] {
        assert!(html.contains(part), "{part}: {html}");
    }
    assert_eq!(between(&html, "data-line=\"", "\""), ["4", "5", "6", "8", "13", "15"]);
}

#[test]
fn what_only_looks_like_markup_is_shown_as_typed() {
    let lines = [
        "2**8 is less than 3**8",
        "see src/**/*.rs and __init__.py",
        "[TODO]: call",
        r"\\nas\photos\*.jpg",
        "~3 days~ or a*b*c",
        "![b](http://far.example/b.png)",
    ];
    let (_home, site) = with_note(&(lines.join("\n\n") + "\n\nif hot:\n    wait\n\n3. a\n7. b\n"));
    let html = rendered(&site, "");
    assert_eq!(without_tags(&html), lines.join(" ") + " if hot: wait a b");
    assert!(html.contains(">    </span>wait") && html.contains("<li value=\"7\">"), "{html}");
}

#[test]
fn the_only_links_are_to_lines_and_memories() {
    let (_home, site) = with_note(
        "[a](javascript:x()) <http://far.example> [[K-20260304-001]] [[\"><b>]]\n\n<div onclick=x()>\n\n```\"><b>\n```\n",
    );
    let html = rendered(&site, "");
    let paths = Vec::from_iter(between(&html, "href=\"", "?"));
    assert_eq!(paths, ["/file", "/item", "/file", "/file"]);
    assert!(!html.contains("<b>") && html.contains("&lt;div onclick=x()&gt;"), "{html}");
    assert!(html.contains("(javascript:x())"));
}

#[test]
fn a_later_page_of_a_long_block_of_code_is_still_code() {
    let numbers = String::from_iter((2..=400).map(|line| format!("  *{line}*\n")));
    let (_home, site) = with_note(&format!("```\n{numbers}```\n- after\n"));
    let html = rendered(&site, "line=350&");
    assert!(html.contains("<pre><code>  *301*\n") && !html.contains("*300*"), "{html}");
    assert!(html.contains("id=\"L350\"") && html.contains("after</li>"), "{html}");
}

#[test]
fn code_that_a_search_finds_is_exact_too() {
    let (_home, site) = with_note("```sh\n# purge the *old* thumbnails\nrm -r cache\n```\n");
    assert_eq!(cards(&site.page("/search?q=purge&")), ["# purge the *old* thumbnails rm -r cache"]);
}
