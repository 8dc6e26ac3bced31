//! The names in Git's index, read without running Git. The format is in `gitformat-index(5)`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// An entry's times, device, inode, mode, owner and size.
const STAT_SIZE: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// No system allows a longer path.
const LONGEST_NAME: usize = 4096;
/// Where the mode lies in an entry, and the mode of a submodule.
const MODE: Range<usize> = 24..28;
const GITLINK: u32 = 0o160_000;

#[derive(Default)]
pub(super) struct Index {
    pub(super) files: BTreeSet<String>,
    /// The commit of each submodule, by its path.
    pub(super) commits: BTreeMap<String, String>,
}

/// What Git tracks, or `None` if `index` is not one. `id_size` is the length of an object's id.
pub(super) fn read(index: &[u8], id_size: usize) -> Option<Index> {
    let mut rest = index.strip_prefix(b"DIRC")?;
    let version = u32::from_be_bytes(take(&mut rest)?);
    let count = u32::from_be_bytes(take(&mut rest)?);
    if !(2..=4).contains(&version) {
        return None;
    }
    let mut tracked = Index::default();
    let mut name = Vec::new();
    for _ in 0..count {
        let entry = rest;
        rest = rest.get(STAT_SIZE + id_size..)?;
        if u16::from_be_bytes(take(&mut rest)?) & HAS_MORE_FLAGS != 0 {
            take::<2>(&mut rest)?;
        }
        // Version 4 writes only how a name differs from the one before it.
        let kept = if version == 4 {
            name.len().checked_sub(take_number(&mut rest)?)?
        } else {
            0
        };
        let end = memchr::memchr(0, rest).filter(|end| kept + end <= LONGEST_NAME)?;
        name.truncate(kept);
        name.extend_from_slice(&rest[..end]);
        rest = &rest[end + 1..];
        if version < 4 {
            rest = entry.get((entry.len() - rest.len()).next_multiple_of(8)..)?;
        }
        let file = String::from_utf8_lossy(&name).into_owned();
        if entry[MODE] == GITLINK.to_be_bytes() {
            let id = entry[STAT_SIZE..STAT_SIZE + id_size].iter();
            let commit = id.map(|byte| format!("{byte:02x}")).collect();
            tracked.commits.insert(file.clone(), commit);
        }
        tracked.files.insert(file);
    }
    Some(tracked)
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(*taken)
}

/// A number of seven bits a byte, where the eighth says that more follow.
fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let mut number = 0usize;
    loop {
        let [byte] = take(rest)?;
        number = number.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
