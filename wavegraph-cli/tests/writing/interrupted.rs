//! A signal at every step of a write.

use super::*;

const SIGHUP: i32 = 1;
const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

type Make = fn() -> Repo;
const COMMANDS: [(Make, &[&str]); 2] = [(to_fix, FIX), (to_split, SPLIT)];

fn finished(make: Make, arguments: &[&str]) -> Repo {
    let repo = make();
    repo.wavegraph(arguments).success();
    assert!(changed_since(&make(), &repo).len() > 1);
    repo
}

#[test]
fn a_signal_that_can_be_caught_waits_for_the_last_file() {
    for (make, arguments) in COMMANDS {
        let wanted = finished(make, arguments).snapshot();
        for (step, signal) in (1..).zip([SIGINT, SIGTERM, SIGHUP].into_iter().cycle()) {
            let repo = make();
            let was_ended = signalled(&repo, arguments, signal, step);
            assert!(
                repo.snapshot() == wanted && !repo.path().join(STAGING).exists(),
                "step {step}"
            );
            if !was_ended {
                assert!(step > 10);
                break;
            }
        }
    }
}

#[test]
fn after_a_kill_nothing_reads_half_a_write_and_the_same_command_completes_it() {
    for (make, arguments) in COMMANDS {
        let (untouched, wanted) = (make(), finished(make, arguments));
        let mut halves = 0;
        for step in 1.. {
            let repo = make();
            if !signalled(&repo, arguments, SIGKILL, step) {
                break;
            }
            let is_finished = changed_since(&wanted, &repo).is_empty();
            if is_finished || changed_since(&untouched, &repo).is_empty() {
                repo.wavegraph(&["plan"]).never_says("halfway");
            } else {
                let left = repo.snapshot();
                repo.wavegraph(&["check"])
                    .exits(2)
                    .says("stopped halfway")
                    .says("wavegraph restore");
                assert!(repo.snapshot() == left);
                halves += 1;
            }
            repo.wavegraph(if is_finished { &["restore"] } else { arguments })
                .success();
            assert!(
                repo.snapshot() == wanted.snapshot() && !repo.path().join(STAGING).exists(),
                "step {step}"
            );
        }
        assert_eq!(halves, changed_since(&untouched, &wanted).len() - 1);
    }
}

#[test]
fn a_restore_that_is_killed_can_be_run_again() {
    for step in 1.. {
        let repo = half_fixed(|_| {});
        let was_killed = signalled(&repo, &["restore"], SIGKILL, step);
        repo.wavegraph(&["restore"]).success();
        assert!(repo.snapshot() == to_fix().snapshot(), "step {step}");
        if !was_killed {
            assert!(step > 2);
            break;
        }
    }
}
