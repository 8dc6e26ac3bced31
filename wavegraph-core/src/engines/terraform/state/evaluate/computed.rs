//! The attributes that providers compute, from `catalog/terraform/computed.txt`.

use std::sync::LazyLock;

const TABLE: &str = include_str!("../../../../../crates/render/catalog/terraform/computed.txt");

/// Types and their attributes, sorted by type. The table is plain text, since YAML would take too long to parse.
static ROWS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let rows = TABLE.lines().filter(|line| !line.starts_with('#'));
    rows.filter_map(|row| row.split_once(' ')).collect()
});

/// Those of a resource type, between spaces.
pub(super) fn attributes(type_name: &str) -> &'static str {
    let found = ROWS.binary_search_by_key(&type_name, |(listed, _)| listed);
    found.map_or("", |at| ROWS[at].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_is_found() {
        assert!(ROWS.len() > 1000);
        assert!(
            ROWS.iter()
                .all(|(name, listed)| attributes(name) == *listed)
        );
    }
}
