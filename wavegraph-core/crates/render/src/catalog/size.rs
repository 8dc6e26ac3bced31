//! Whether a client-side apply can store an object. It copies the whole object into one of its own
//! annotations (`pkg/util/apply.go` in kubectl), and the API server limits their total size.

use std::io;

use wavegraph_source::manifest::Object;

/// `TotalAnnotationSizeLimitB` in apimachinery's `pkg/api/validation/objectmeta.go`.
pub const ANNOTATION_BYTES: usize = 256 * 1024;

const COPY: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// For a stand-in, the catalog has measured the real object.
pub fn is_too_large_for_client_side_apply(object: &Object) -> bool {
    if object.cataloged.is_some() {
        return object.is_large;
    }
    // The copy ends in a line break.
    let mut room = Room(ANNOTATION_BYTES - COPY.len() - 1);
    let mut node = object.node.clone();
    if !object.annotation(COPY).is_null() {
        node.slot("metadata").slot("annotations").remove(COPY);
    }
    for entry in node.at("metadata.annotations").entries() {
        room.0 = room
            .0
            .saturating_sub(entry.key.len() + entry.value.str().len());
    }
    serde_json::to_writer(room, &node).is_err()
}

/// The bytes that are left. Writing more fails, so no object is read past the limit.
struct Room(usize);

impl io::Write for Room {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        // Go writes each of these as a `\u` and four digits.
        let escaped = json
            .iter()
            .filter(|byte| matches!(byte, b'<' | b'>' | b'&'));
        let size = json.len() + 5 * escaped.count();
        self.0 = self.0.checked_sub(size).ok_or(io::ErrorKind::StorageFull)?;
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
