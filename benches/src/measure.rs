//! Timing, and printing Markdown tables.

use std::fmt::{Debug, Display};
use std::process::Command;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::ClockId;

/// CPU time, page faults included, so that other work on the machine counts for little.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let now = || Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().expect("a clock"));
    let start = now();
    let outcome = std::hint::black_box(work());
    ((now() - start).as_secs_f64() * 1e9, outcome)
}

/// The CPU seconds of a command and all that it starts. It must succeed.
pub fn children_seconds(command: &mut Command) -> f64 {
    let spent = || getrusage(UsageWho::RUSAGE_CHILDREN).map(|it| it.user_time() + it.system_time());
    let before = spent().unwrap();
    assert!(command.status().unwrap().success(), "{command:?}");
    (spent().unwrap() - before).num_microseconds() as f64 / 1e6
}

/// One way to do some work. It gives its time in nanoseconds and a result.
pub type Entrant<'a, T> = &'a mut dyn FnMut() -> (f64, T);

/// The best time of each entrant for each of `units`. They take turns, and must give equal results.
pub fn race<T: PartialEq + Debug, const N: usize>(
    units: usize,
    mut entrants: [Entrant<T>; N],
) -> [f64; N] {
    let (mut best, mut spent) = ([f64::INFINITY; N], [0.0; N]);
    let mut agreed = None;
    for round in 0..200 {
        for ((entrant, best), spent) in entrants.iter_mut().zip(&mut best).zip(&mut spent) {
            if round < 3 || *spent < 4e8 {
                // glibc joins small freed blocks at the next large request. After egg, that can take several
                // times as long as the next entrant does.
                drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 16)));
                let (time, result) = entrant();
                assert_eq!(agreed.as_ref().unwrap_or(&result), &result, "the entrants disagree");
                (*best, *spent, agreed) = (best.min(time), *spent + time, Some(result));
            }
        }
    }
    best.map(|time| time / units as f64)
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn header(caption: &str, columns: &[&str]) {
    println!("\n{caption}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// A row of figures, and a last cell that judges them.
pub fn row(name: impl Display, figures: &[f64], verdict: impl Display) {
    let cell = |figure: &f64| match figure {
        ..10.0 => format!("{figure:.2}"),
        ..100.0 => format!("{figure:.1}"),
        _ if figure.is_nan() => "–".into(),
        _ => format!("{figure:.0}"),
    };
    println!(
        "| {name} | {} | {verdict} |",
        figures.iter().map(cell).collect::<Vec<_>>().join(" | ")
    );
}

pub fn at_least(ratio: f64, goal: f64) -> String {
    format!(
        "{ratio:.2}×{}",
        if ratio >= goal { String::new() } else { format!(" (**goal {goal}**)") }
    )
}

pub fn at_most(ratio: f64, goal: f64) -> String {
    format!(
        "{ratio:.2}×{}",
        if ratio <= goal { String::new() } else { format!(" (**goal {goal}**)") }
    )
}
