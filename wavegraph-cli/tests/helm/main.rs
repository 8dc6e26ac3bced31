//! Helm charts and `wavegraph fetch`, against the real `helm`, `git` and `curl`.

mod charts;
mod compare;
mod fetch;
mod language;
mod loading;
mod server;
mod survey;
