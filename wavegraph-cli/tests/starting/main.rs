//! Where reading starts: environments, roots, other checkouts and the bootstrap's own commands.

mod checkouts;
mod environments;
mod fixtures;
mod procedures;
mod roots;
mod terraform_inputs;
