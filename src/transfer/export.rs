//! Writing what a profile may read as JSON Lines.

use std::io::{self, Write};

use serde::Serialize;

use super::decided::{self, Decided};
use super::lines::{ExportLine, VERSION};
use crate::access::Access;
use crate::store::decisions::EarlierText;
use crate::store::item::{Item, Kind, mask_by_title};
use crate::store::root::{self, Root};
use crate::store::{files, indexes, memory_file, shelf, skills, sources};
use crate::text::secrets;
use crate::{Error, ErrorKind, Result};

/// How many records of each layer were written.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Exported {
    pub resources: usize,
    pub items: usize,
    pub categories: usize,
    pub warnings: Vec<String>,
    /// The paths that were exported, for the audit log.
    #[serde(skip)]
    pub(crate) paths: Vec<String>,
}

/// `items` are those that the profile may see, masked.
pub(crate) fn export(
    root: &Root,
    access: &Access,
    items: Vec<Item>,
    out: &mut dyn Write,
) -> Result<Exported> {
    let mut exported = Exported { items: items.len(), ..Exported::default() };
    let resources = resources(root, access, &mut exported)?;
    let categories = categories(&items);
    (exported.resources, exported.categories) = (resources.len(), categories.len());
    exported.paths.extend(items.iter().map(|item| item.path.clone()));
    let Decided { records, marks, .. } =
        if access.is_owner() { Decided::of(root)? } else { Decided::default() };
    let decisions = records.into_iter().map(|mut record| {
        for EarlierText { path, text } in &mut record.before {
            *text = mask_by_title(path, &secrets::mask(text).text).to_string();
        }
        ExportLine::Decision(Box::new(record))
    });
    let decisions = Vec::from_iter(
        decisions.chain(marks.into_iter().map(|mark| ExportLine::Forgotten { mark })),
    );
    let header = ExportLine::Header {
        version: VERSION,
        lines: resources.len() + items.len() + categories.len() + decisions.len(),
        origin: access.is_owner().then(|| decided::origin(root)),
    };
    let mut lines = [header]
        .into_iter()
        .chain(resources)
        .chain(items.into_iter().map(ExportLine::from))
        .chain(categories)
        .chain(decisions);
    let written = lines.try_for_each(|line| {
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n")
    });
    match written.and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, t!("can't write the export: {cause}", cause))
                .hint(t!("check the disk and try again")))
        }
        _ => Ok(exported),
    }
}

fn resources(root: &Root, access: &Access, exported: &mut Exported) -> Result<Vec<ExportLine>> {
    let mut paths = sources::paths(root)?;
    paths.extend(root::CORE_FILES.into_iter().chain([root::WORKING]).map(String::from));
    paths.retain(|path| !shelf::is_item_path(path) && !skills::is_foreign(path));
    paths.retain(|path| {
        root.resolve(path)
            .is_some_and(|real| access.may_read(&real, &[]) && access.may_read(path, &[]))
    });
    let mut resources = Vec::new();
    for path in paths {
        let read = files::read(&root.join(&path));
        let Some(decoded) =
            read.map_err(|error| exported.warnings.push(error.to_string())).ok().flatten()
        else {
            continue;
        };
        exported.warnings.extend(decoded.flaw.iter().map(Error::to_string));
        // Our block only repeats items.
        let text = memory_file::without_block(&decoded.text.replace('\0', ""));
        exported.paths.push(path.clone());
        resources.push(ExportLine::Resource { path, text: secrets::mask(&text).text.into_owned() });
    }
    Ok(resources)
}

fn categories(items: &[Item]) -> Vec<ExportLine> {
    let of_kind = |kind: &Kind| {
        let ids: Vec<String> =
            items.iter().filter(|item| item.kind == *kind).map(|item| item.id.clone()).collect();
        (!ids.is_empty()).then(|| ExportLine::Category {
            by: "kind".into(),
            name: kind.to_string(),
            items: ids,
        })
    };
    let tags = indexes::count_tags(&items.iter().collect::<Vec<_>>()).into_iter();
    let tags =
        tags.map(|tag| ExportLine::Category { by: "tag".into(), name: tag.tag, items: tag.ids });
    Kind::ALL.iter().filter_map(of_kind).chain(tags).collect()
}
