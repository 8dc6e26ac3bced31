//! JSON patches (RFC 6902), as lenient as the library that kustomize uses.
//!
//! Its counterpart is kustomize's `api/filters/patchjson6902/patchjson6902.go`.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Value};

use crate::kustomize::limits::{Budget, Cost};

/// What parsing and following an operation's paths is taken to cost.
const STEPS_PER_OPERATION: usize = 16;

/// Applies a list of operations. After an error, `document` is half patched.
pub(super) fn apply(
    document: &mut Node,
    operations: &Node,
    budget: &mut Budget,
) -> Result<(), Problem> {
    operations
        .items()
        .iter()
        .try_for_each(|operation| apply_one(document, operation, budget))
}

fn apply_one(document: &mut Node, operation: &Node, budget: &mut Budget) -> Result<(), Problem> {
    budget.spend(Cost::Steps, STEPS_PER_OPERATION, operation.span)?;
    budget.spend_on(Cost::Steps, operation, operation.span)?;
    let verb = operation.field("op").str();
    let missing = |key: &str| {
        let path = operation.field(key);
        let message = format!(
            "the patch cannot {verb} `{}`, since that path does not exist",
            path.str()
        );
        Problem::refused(message, path.span.or(operation.span))
    };
    let path = pointer(operation.field("path"));
    let from = pointer(operation.field("from"));
    let copied = size_along(document, &path) + size_along(document, &from);
    budget.spend(Cost::Steps, copied, operation.span)?;
    let value = match verb {
        "add" | "replace" => with_old_booleans(operation.field("value").clone()),
        "copy" => find(document, &from)
            .ok_or_else(|| missing("from"))?
            .clone(),
        "move" => remove(document, &from).ok_or_else(|| missing("from"))?,
        "remove" => {
            return remove(document, &path)
                .map(drop)
                .ok_or_else(|| missing("path"));
        }
        "test" => {
            let found = find(document, &path).cloned().unwrap_or_default();
            let holds = found == with_old_booleans(operation.field("value").clone());
            return holds
                .then_some(())
                .ok_or_else(|| Problem::refused("the patch's test fails", operation.span));
        }
        _ => {
            return Err(Problem::refused(
                format!("`{verb}` is not a JSON patch operation"),
                operation.span,
            ));
        }
    };
    budget.write(&value, path.len(), operation.span)?;
    if verb == "replace" && operation.field("path").as_str() == Some("") {
        *document = value;
        return Ok(());
    }
    put(document, &path, value, verb == "replace").ok_or_else(|| missing("path"))
}

/// Whatever stands before the first `/` is ignored.
fn pointer(path: &Node) -> Vec<String> {
    path.str()
        .split('/')
        .skip(1)
        .map(|part| part.replace("~1", "/").replace("~0", "~"))
        .collect()
}

/// Patches are read as YAML 1.1, where a plain `yes` or `off` is a boolean.
fn with_old_booleans(mut node: Node) -> Node {
    if let Some(flag) = node.as_bool() {
        node.value = Value::Bool(flag);
    }
    let renew = |child: &mut Node| *child = with_old_booleans(std::mem::take(child));
    node.items_mut().into_iter().flatten().for_each(renew);
    node.entries_mut()
        .into_iter()
        .flatten()
        .map(|entry| &mut entry.value)
        .for_each(renew);
    node
}

/// A position among `count`. A negative one counts from the end.
fn position(part: &str, count: usize) -> Option<usize> {
    let index: isize = part.parse().ok()?;
    let index = if index < 0 {
        count.checked_add_signed(index)?
    } else {
        index.unsigned_abs()
    };
    (index < count).then_some(index)
}

/// How many values the collections on the way to `path` hold. They may have to be copied.
fn size_along(document: &Node, path: &[String]) -> usize {
    let mut size = 0;
    let mut node = document;
    for part in path {
        size += node.entries().len() + node.items().len();
        node = match position(part, node.items().len()) {
            Some(index) => &node.items()[index],
            None => node.field(part),
        };
    }
    size
}

fn find<'a>(document: &'a mut Node, path: &[String]) -> Option<&'a mut Node> {
    path.iter().try_fold(document, |node, part| {
        if node.is_sequence() {
            let index = position(part, node.items().len())?;
            node.items_mut()?.get_mut(index)
        } else {
            node.get_mut(part)
        }
    })
}

fn remove(document: &mut Node, path: &[String]) -> Option<Node> {
    let (last, parents) = path.split_last()?;
    let holder = find(document, parents)?;
    match holder.items_mut() {
        Some(items) => Some(items.remove(position(last, items.len())?)),
        None => holder.remove(last),
    }
}

/// Replacing a key that is absent adds it.
fn put(document: &mut Node, path: &[String], value: Node, replaces: bool) -> Option<()> {
    let (last, parents) = path.split_last()?;
    let holder = find(document, parents)?;
    if holder.is_mapping() {
        holder.set(last, value);
        return Some(());
    }
    let items = holder.items_mut()?;
    if replaces {
        let index = position(last, items.len())?;
        items[index] = value;
    } else if last == "-" {
        items.push(value);
    } else {
        items.insert(position(last, items.len() + 1)?, value);
    }
    Some(())
}
