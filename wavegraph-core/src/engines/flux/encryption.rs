//! What becomes of objects that SOPS encrypted. Their structure can be read, and their values cannot.
//!
//! Decryption follows kustomize-controller's `internal/decryptor/decryptor.go`. Before it applies, Flux
//! reads each built-in kind into its Go type (fluxcd/pkg's `ssa/normalize`). That drops the `sops` field,
//! so ciphertext goes in unnoticed wherever any string is valid.

use wavegraph_graph::holds_ciphertext;
use wavegraph_render::catalog::Catalog;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, encrypted_with};

use super::marks::is_marked;
use super::model::DataHolder;
use super::{Unit, data};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

const ADD_DECRYPTION: &str = "give it `decryption: {provider: sops, secretRef: {name: …}}`; a parent's covers only the parent's own files";
const DECRYPT_AT_BOOTSTRAP: &str = "patch `decryption` in from flux-system/kustomization.yaml, which `flux bootstrap` applies itself";

/// What keeps an object from being decrypted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    NoDecryption,
    /// The root gets `decryption` only by applying its own path.
    LateDecryption,
    /// The object asks to be left as it is.
    OptedOut,
    /// Flux decrypts no file in a place like this.
    EmbeddedFile,
}

/// Reports the first object that is refused, or else the first that goes in as ciphertext. Then takes
/// out the documents of which not even the kind can be read.
pub(super) fn check(
    catalog: &Catalog,
    assembly: &mut Assembly,
    unit: &Unit,
    rendered: &mut Rendered,
) {
    let lack = lack_of_decryption(unit);
    let mut refused = Vec::new();
    let mut garbled = Vec::new();
    for object in &rendered.objects {
        let opts_out = is_marked(object, "decrypt", "disabled");
        let cause = lack.or(opts_out.then_some(Cause::OptedOut));
        if let Some(cause) = cause
            && is_refused_undecrypted(catalog, object)
        {
            refused.push((object, cause));
        } else if opts_out {
            continue;
        } else if embeds_encrypted_file(object) {
            garbled.push((object, Cause::EmbeddedFile));
        } else if lack == Some(Cause::NoDecryption) && needs_decryption(object) {
            garbled.push((object, Cause::NoDecryption));
        }
    }
    let refusal = report(unit, DiagnosticKind::Refused, &refused);
    let is_refused = refusal.is_some();
    assembly
        .diagnostics
        .extend(refusal.or_else(|| report(unit, DiagnosticKind::Dropped, &garbled)));

    let opaque = rendered.objects.extract_if(.., |object| is_opaque(object));
    if let Some(object) = opaque.last()
        && !is_refused
    {
        let reason = "a document is encrypted as a whole, its kind too";
        rendered
            .problems
            .push(Problem::unread(reason, object.span()));
    }
}

fn lack_of_decryption(unit: &Unit) -> Option<Cause> {
    // Where no file shows the root's own settings, they may well include decryption.
    if unit.placed.is_none() && unit.by_hand {
        None
    } else if unit.kustomization().decryption().is_null() {
        Some(Cause::NoDecryption)
    } else {
        unit.starts_without_decryption
            .then_some(Cause::LateDecryption)
    }
}

fn is_opaque(object: &Object) -> bool {
    holds_ciphertext(object.kind()) || holds_ciphertext(object.api_version())
}

fn is_refused_undecrypted(catalog: &Catalog, object: &Object) -> bool {
    let content = DataHolder::of(&object.node);
    // Ciphertext is no base64.
    if object.is("", "Secret") && holds_any_ciphertext(content.data()) {
        return true;
    }
    if !data::is_encrypted(object) || decrypts_itself(object) {
        return false;
    }
    // The schemas of these have no `sops`, and Flux leaves them as they are.
    let keeps_sops_field = object.group().contains("fluxcd.")
        || (catalog.is_built_in(object.group(), object.kind())
            && matches!(object.kind(), "Role" | "ClusterRole"));
    is_opaque(object)
        || keeps_sops_field
        || holds_ciphertext(object.name())
        || object.namespace().is_some_and(holds_ciphertext)
        || holds_any_ciphertext(content.binary_data())
        || object
            .node
            .strings_within()
            .into_iter()
            .any(is_encrypted_number_or_switch)
}

/// SOPS notes the type that it turned into a string.
fn is_encrypted_number_or_switch(text: &str) -> bool {
    let types = ["type:int]", "type:bool]", "type:float]"];
    holds_ciphertext(text) && types.iter().any(|ending| text.ends_with(ending))
}

/// Operators that decrypt their own objects call the kind after SOPS.
fn decrypts_itself(object: &Object) -> bool {
    object.kind().to_lowercase().contains("sops")
}

fn holds_any_ciphertext(node: &Node) -> bool {
    node.strings_within().into_iter().any(holds_ciphertext)
}

/// Whether the object has ciphertext that `decryption` would replace.
fn needs_decryption(object: &Object) -> bool {
    let content = DataHolder::of(&object.node);
    if object.is("", "Secret") {
        // A generator encodes an encrypted file, or the lines of one, like any other.
        let mut decoded = content.data().children().filter_map(data::decode);
        return holds_any_ciphertext(content.string_data())
            || decoded.any(|value| holds_ciphertext(value.str()));
    }
    let mut fields = object.node.entries().iter();
    data::is_encrypted(object)
        && !decrypts_itself(object)
        && fields.any(|field| field.key != "sops" && holds_any_ciphertext(&field.value))
}

/// Whether a ConfigMap was generated from an encrypted file. One that keeps a name such as
/// `keys.enc.yaml` is taken to be for a pod that decrypts it.
fn embeds_encrypted_file(object: &Object) -> bool {
    if !object.is("", "ConfigMap") {
        return false;
    }
    DataHolder::of(&object.node)
        .data()
        .entries()
        .iter()
        .any(|entry| {
            let text = entry.value.str();
            let mut words = entry.key.split(['.', '-', '_']);
            let says_so = words.any(|word| matches!(word, "sops" | "enc" | "encrypted"));
            holds_ciphertext(text)
                && (entry.key == "sops_mac" || (!says_so && encrypted_with(text).is_some()))
        })
}

fn report(unit: &Unit, kind: DiagnosticKind, objects: &[(&Object, Cause)]) -> Option<Diagnostic> {
    let (&(object, cause), others) = objects.split_first()?;
    let mut what = if is_opaque(object) || holds_ciphertext(object.name()) {
        "an object".to_owned()
    } else {
        format!("{} {}", object.kind(), object.name())
    };
    if !others.is_empty() {
        what = format!("{what} and {} more", others.len());
    }
    let (why, help) = match cause {
        Cause::NoDecryption => ("it has no `decryption` of its own", ADD_DECRYPTION),
        Cause::LateDecryption => (
            "it gets `decryption` only from that same apply",
            DECRYPT_AT_BOOTSTRAP,
        ),
        Cause::OptedOut => (
            "decryption is disabled for the object",
            "remove the annotation `kustomize.toolkit.fluxcd.io/decrypt`",
        ),
        Cause::EmbeddedFile => (
            "Flux decrypts the files of a secretGenerator only",
            "generate a Secret from the file, in a Kustomization with `decryption`",
        ),
    };
    let name = unit.name();
    let message = match kind {
        DiagnosticKind::Refused => {
            format!("{name} cannot apply {what}, which SOPS encrypted: {why}")
        }
        _ => format!("{name} applies {what} with SOPS ciphertext for values: {why}"),
    };
    Some(Diagnostic::new(kind, unit.phase, message, object.name_span()).help(help))
}
