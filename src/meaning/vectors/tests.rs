use super::*;

fn cache() -> (tempfile::TempDir, Root, Vectors) {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::new(folder.path().into(), None);
    let mut vectors = Vectors::open(&root, 7);
    vectors.create(&root, 3, 0.3).unwrap();
    assert!(vectors.append(&[(1, vec![1.0, 0.0, 0.0]), (2, vec![0.0, -0.6, 0.8])]).unwrap());
    (folder, root, vectors)
}

fn hashes(vectors: &Vectors) -> Vec<u64> {
    (0..9).filter(|hash| vectors.has(*hash)).collect()
}

#[test]
fn cosines_survive_the_trip_through_bytes() {
    let (_folder, root, _) = cache();
    let cosines =
        Vectors::open(&root, 7).cosines(&[0.6, 0.8, 0.0], &[Some(2), Some(9), None, Some(1)]);
    assert!((cosines[0] + 0.48).abs() < 0.005 && (cosines[3] - 0.6).abs() < 0.005, "{cosines:?}");
    assert!(cosines[1].is_nan() && cosines[2].is_nan());
}

#[test]
fn passages_may_move_between_searches() {
    let (_folder, _root, mut vectors) = cache();
    let mut alike = |passages: &[u64]| {
        let passages = Vec::from_iter(passages.iter().copied().map(Some));
        Vec::from_iter(vectors.cosines(&[1.0, 0.0, 0.0], &passages).iter().map(|c| *c > 0.99))
    };
    assert_eq!(alike(&[1, 2]), [true, false]);
    assert_eq!(alike(&[9, 1, 2]), [false, true, false]);
    assert_eq!(alike(&[2]), [false]);
}

#[test]
fn two_writers_and_a_reader_share_the_file() {
    let (_folder, root, mut first) = cache();
    let (mut second, mut reader) = (Vectors::open(&root, 7), Vectors::open(&root, 7));
    assert!(first.append(&[(3, vec![0.0; 3])]).unwrap());
    assert!(second.append(&[(4, vec![0.0, 0.0, 1.0])]).unwrap());
    reader.refresh();
    assert_eq!(hashes(&reader), [1, 2, 3, 4]);
    assert_eq!(reader.cosines(&[1.0, 0.0, 0.0], &[Some(3)]), [0.0]);
}

#[test]
fn damage_costs_only_the_records_that_it_touches() {
    let (_folder, root, vectors) = cache();
    let mut bytes = fs::read(&vectors.path).unwrap();
    bytes[Header::BYTES + 13] ^= 1;
    bytes.extend(b"torn");
    fs::write(&vectors.path, bytes).unwrap();
    let mut reopened = Vectors::open(&root, 7);
    assert!(reopened.append(&[(3, vec![0.0, 1.0, 0.0])]).unwrap());
    assert_eq!(hashes(&reopened), [2, 3]);
}

#[test]
fn a_damaged_header_starts_the_file_over() {
    let (_folder, root, mut vectors) = cache();
    fs::write(&vectors.path, [0xFF; 100]).unwrap();
    assert!(!vectors.append(&[(3, vec![0.0; 3])]).unwrap());
    assert_eq!(vectors.width(), None);
    vectors.create(&root, 3, 0.3).unwrap();
    assert_eq!((vectors.width(), vectors.record_count()), (Some(3), 0));
}

#[test]
fn a_vector_in_the_making_does_not_outlive_a_purge() {
    let (_folder, root, mut worker) = cache();
    keep_only(&root, &FxHashSet::from_iter([2])).unwrap();
    assert!(!worker.append(&[(3, vec![1.0, 0.0, 0.0])]).unwrap());
    assert_eq!(hashes(&worker), [2]);
    assert_eq!(worker.record_count(), 1);
}

#[test]
fn another_model_replaces_the_vectors() {
    let (_folder, root, mut old) = cache();
    Vectors::open(&root, 8).create(&root, 3, 0.3).unwrap();
    assert!(!old.append(&[(3, vec![0.0; 3])]).unwrap());
    assert_eq!(Vectors::open(&root, 7).width(), None);
}
