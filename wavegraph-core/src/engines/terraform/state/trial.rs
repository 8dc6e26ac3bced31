//! A state as it would be with its optional blocks switched on, which `split` asks about.

use wavegraph_hcl::Value;

use super::{Evaluated, Variables};
use crate::engines::Context;

impl Variables {
    /// Sets the variables that a trial gives the root module in `directory`. Returns whether there is one.
    pub(super) fn set_for_trial(&mut self, context: &Context, directory: &str) -> bool {
        let Some(switches) = context.config.scope.trial.get(directory) else {
            return false;
        };
        for (name, flag) in switches {
            let value = flag.map_or_else(Value::opaque, Value::Bool);
            self.values.insert(name.clone(), value);
        }
        self.workspace = None;
        true
    }
}

impl Evaluated {
    pub(super) fn take_all_to_exist(&mut self) {
        for instance in self.instances.iter_mut().flatten() {
            instance.is_certain = true;
        }
    }
}
