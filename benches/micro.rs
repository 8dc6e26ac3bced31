//! Each stage on its own: `cargo bench -p wavegraph-benches`.

use divan::{Bencher, black_box};
use wavegraph_benches::generate::{self, Files};
use wavegraph_core::{Graph, Loader};
use wavegraph_hcl::standalone as terraform;
use wavegraph_render::standalone::{helm, kustomize};
use wavegraph_source::standalone as yaml;

const SEED: u64 = 1;

fn main() {
    divan::main();
}

fn graph(phases: usize) -> Graph {
    generate::graph(phases, &generate::edges(phases, 10, SEED))
        .expect("the edges name its own phases")
}

#[divan::bench]
fn parse_yaml(bencher: Bencher) {
    let text: String = generate::argocd(100, SEED)
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    bencher
        .counter(divan::counter::BytesCount::of_str(&text))
        .bench(|| yaml::parse(black_box(&text)));
}

#[divan::bench]
fn parse_hcl(bencher: Bencher) {
    let (name, text) = generate::root_module(1000, SEED).remove(0);
    bencher.bench(|| terraform::parse(&name, black_box(&text)).expect("it is valid"));
}

#[divan::bench]
fn render_kustomization(bencher: Bencher) {
    let files = generate::flux(1, SEED);
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect();
    bencher.bench(|| kustomize::build_in_memory(black_box(&files), "apps/app-0/overlay"));
}

#[divan::bench]
fn render_template(bencher: Bencher) {
    let template = "{{ range until 1000 }}{{ toYaml $.labels | nindent 2 }}{{ printf \"%s-%d\" $.name . | quote }}{{ end }}";
    bencher.bench(|| {
        helm::render_template(black_box(template), "{name: web, labels: {a: b, c: d}}")
            .expect("it is valid")
    });
}

#[divan::bench(args = [1_000, 10_000])]
fn verdicts(bencher: Bencher, phases: usize) {
    let graph = graph(phases);
    bencher.bench(|| black_box(&graph).verdicts());
}

#[divan::bench(args = [1_000, 10_000])]
fn plan(bencher: Bencher, phases: usize) {
    let graph = graph(phases);
    bencher.bench(|| black_box(&graph).plan());
}

#[divan::bench(args = ["argocd", "flux", "terragrunt"])]
fn load_a_hundred_phases(bencher: Bencher, engine: &str) {
    let generator: fn(usize, u64) -> Files = match engine {
        "argocd" => generate::argocd,
        "flux" => generate::flux,
        _ => generate::terragrunt,
    };
    let loader = Loader::from_files(generator(100, SEED));
    bencher.bench(|| loader.load().expect("it has phases"));
}
