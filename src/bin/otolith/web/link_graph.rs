//! A picture of an item's links: those that point at it on the left, its own on the right.

use otolith::Link;
use otolith::internal::Inspected;

const ROW: usize = 44;
const MOST_ROWS: usize = 12;
/// How much of a title fits a node, in the widths of Latin letters.
const TITLE_WIDTH: usize = 26;

pub struct LinkGraph {
    pub height: usize,
    pub title: String,
    pub nodes: Vec<Node>,
    /// How many links there was no room for.
    pub more: usize,
}

pub struct Node {
    pub id: String,
    pub title: String,
    pub points_here: bool,
    /// Whether the link is that of an old fact and its replacement.
    pub is_history: bool,
    /// Of its middle.
    pub y: usize,
}

impl LinkGraph {
    pub fn new(Inspected { item, links, backlinks, .. }: &Inspected) -> Option<Self> {
        let is_older = |link: &&Link| item.replaces.as_ref() == Some(&link.id);
        let is_newer = |link: &&Link| item.replaced_by.as_ref() == Some(&link.id);
        let right: Vec<&Link> = links.iter().filter(|link| !is_older(link)).collect();
        let others = backlinks.iter().filter(|link| links.iter().all(|own| own.id != link.id));
        let left: Vec<&Link> = links.iter().filter(is_older).chain(others).collect();
        let rows = left.len().max(right.len()).min(MOST_ROWS);
        let column = |links: &[&Link], points_here: bool| -> Vec<Node> {
            let top = (rows - links.len().min(rows)) * ROW / 2 + ROW / 2;
            let node = |(row, link): (usize, &&Link)| Node {
                id: link.id.clone(),
                title: fitted(&link.title),
                points_here,
                is_history: is_older(link) || is_newer(link),
                y: top + row * ROW,
            };
            links.iter().take(rows).enumerate().map(node).collect()
        };
        let nodes: Vec<Node> =
            column(&left, true).into_iter().chain(column(&right, false)).collect();
        (rows > 0).then(|| Self {
            height: rows * ROW,
            title: fitted(&item.title),
            more: left.len() + right.len() - nodes.len(),
            nodes,
        })
    }
}

fn fitted(title: &str) -> String {
    let mut width = 0;
    let fits = |c: &char| {
        width += if c.len_utf8() > 2 { 2 } else { 1 };
        width <= TITLE_WIDTH
    };
    let shown: String = title.chars().take_while(fits).collect();
    if shown.len() < title.len() { shown + "…" } else { shown }
}
