//! What a search from a project may find.

use std::io;

use super::index::{Corpus, labels};
use crate::store::document::Layer;
use crate::store::place::Project;

/// Leaves eligible the project's own passages, and the notes and sure memories of no project.
/// `everywhere` adds the rest, but for what the config keeps from projects.
pub(super) fn narrow(
    corpus: &Corpus,
    project: &Project,
    everywhere: bool,
    eligible: &mut [bool],
) -> io::Result<()> {
    let having = |labels: &[String]| -> io::Result<Vec<bool>> {
        let mut has = vec![false; corpus.doc_limit()];
        for label in labels {
            corpus.docs_with(label)?.into_iter().for_each(|doc| has[doc as usize] = true);
        }
        Ok(has)
    };
    let own = having(&Vec::from_iter(project.ids.iter().map(|id| labels::project(id))))?;
    let placed = having(&[labels::in_a_project()])?;
    let (unsure, private) = (having(&[labels::unsure()])?, having(&[labels::private()])?);
    for (_, file, docs) in corpus.files() {
        let is_open = project.may_open(&file.path);
        for doc in docs.map(|doc| doc as usize) {
            eligible[doc] &= is_open
                && match file.layer {
                    Layer::Raw if !project.may_hear(placed[doc], private[doc]) => false,
                    _ if own[doc] || everywhere => true,
                    Layer::Digest => false,
                    _ => !placed[doc] && !unsure[doc],
                };
        }
    }
    Ok(())
}
