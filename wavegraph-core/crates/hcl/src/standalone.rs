//! HCL and Terraform states, as plain data.

use wavegraph_source::{Sources, Span};

use crate::{Evaluator, Library, Value, to_node};

/// Parses a Terraform file, links its references, and counts its declarations. `name` chooses the syntax.
pub fn parse(name: &str, text: &str) -> Result<usize, String> {
    let sources = Sources::in_memory([(name, text)]);
    let module = Library::new(&sources).module("");
    module
        .problems
        .first()
        .map_or(Ok(module.declarations.len()), |problem| {
            Err(problem.message.clone())
        })
}

/// Evaluates an expression that names nothing. `None` stands for a result that is not known in full.
pub fn evaluate(expression: &str) -> Result<Option<serde_json::Value>, String> {
    let sources = Sources::in_memory([("value.hcl", format!("value = {expression}\n"))]);
    let body = Library::new(&sources)
        .file("value.hcl", Span::NONE)
        .map_err(|problem| problem.message)?;
    let mut evaluator = Evaluator::new(&sources, "");
    let value = body.expr("value").map(|expr| evaluator.value(expr, &()));
    let json = value
        .filter(Value::is_known)
        .map(|value| serde_json::json!(to_node(&value, Span::NONE)));
    evaluator
        .problems
        .first()
        .map_or(Ok(json), |problem| Err(problem.message.clone()))
}
