//! `images`.
//!
//! Its counterpart is kustomize's `api/filters/imagetag`.

use wavegraph_source::Node;
use wavegraph_source::manifest::Problem;

use super::build::Build;
use super::fields::FieldSpec;
use super::limits::{Budget, Cost};
use super::transformers::pay_for_specs;

/// Applies one entry.
pub(super) fn retag(build: &mut Build, entry: &Node, specs: &[FieldSpec]) -> Result<(), Problem> {
    pay_for_specs(build, specs, entry.span)?;
    let objects = build
        .resources
        .iter_mut()
        .map(|resource| &mut resource.object);
    for object in objects.filter(|object| !object.is_crd()) {
        if let Some(changed) = with_container_images(&object.node, entry, &mut build.budget)? {
            object.node = changed;
        }
        for spec in specs {
            let mut paid = Ok(());
            spec.visit_existing(object, &mut |field| {
                if paid.is_ok() {
                    paid = retag_field(field, entry, &mut build.budget);
                }
            });
            paid?;
        }
    }
    Ok(())
}

fn retag_field(field: &mut Node, entry: &Node, budget: &mut Budget) -> Result<(), Problem> {
    if let Some(image) = retagged(field.str(), entry) {
        budget.spend_on_text(Cost::Written, image.len(), entry.span)?;
        *field = Node::string(image, entry.span);
    }
    Ok(())
}

/// `node` with the images of containers at any depth changed, if any are. The rest stays shared.
fn with_container_images(
    node: &Node,
    entry: &Node,
    budget: &mut Budget,
) -> Result<Option<Node>, Problem> {
    if !node.is_mapping() && !node.is_sequence() {
        return Ok(None);
    }
    let size = node.items().len() + node.entries().len();
    budget.spend(Cost::Steps, 1 + size / 8, entry.span)?;
    let mut changed: Option<Node> = None;
    for (index, item) in node.items().iter().enumerate() {
        if let Some(item) = with_container_images(item, entry, budget)?
            && let Some(items) = changed.get_or_insert_with(|| node.clone()).items_mut()
        {
            items[index] = item;
        }
    }
    for field in node.entries() {
        let mut value = with_container_images(&field.value, entry, budget)?;
        if matches!(field.key.as_str(), "containers" | "initContainers") {
            for (index, container) in field.value.items().iter().enumerate() {
                if retagged(container.field("image").str(), entry).is_some()
                    && let Some(containers) =
                        value.get_or_insert_with(|| field.value.clone()).items_mut()
                {
                    retag_field(containers[index].slot("image"), entry, budget)?;
                }
            }
        }
        if let Some(value) = value {
            changed
                .get_or_insert_with(|| node.clone())
                .set(&field.key, value);
        }
    }
    if changed.is_some() {
        budget.spend(Cost::Written, size, entry.span)?;
    }
    Ok(changed)
}

fn retagged(image: &str, entry: &Node) -> Option<String> {
    let rest = image.strip_prefix(entry.field("name").non_empty()?)?;
    let is_tag = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.{}-:@".contains(&byte))
    };
    if !(rest.is_empty() || (rest.starts_with([':', '@']) && is_tag(rest))) {
        return None;
    }
    let (tagged, old_digest) = image.split_once('@').unwrap_or((image, ""));
    let (name, old_tag) = tagged
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((tagged, ""));
    let (tag, digest) = match ["newTag", "digest", "tagSuffix"]
        .map(|key| entry.field(key).text().unwrap_or_default())
    {
        [tag, digest, _] if !tag.is_empty() || !digest.is_empty() => {
            (tag.into_owned(), digest.into_owned())
        }
        [_, _, suffix] if !suffix.is_empty() => ([old_tag, &suffix].concat(), String::new()),
        _ => (old_tag.to_owned(), old_digest.to_owned()),
    };
    let marked = |mark: &str, part: String| {
        if part.is_empty() {
            part
        } else {
            [mark, &part].concat()
        }
    };
    Some(
        [
            entry.field("newName").non_empty().unwrap_or(name),
            &marked(":", tag),
            &marked("@", digest),
        ]
        .concat(),
    )
}
