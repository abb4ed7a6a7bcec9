//! Small random changes to the text of a schedule. Many are illegal, and the schedule's own checks
//! refuse those.

use itertools::Itertools;
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use regex_lite::Regex;
use std::ops::Range;

type Edit = fn(&mut [String], &mut SmallRng) -> Option<String>;

/// With how often each is tried.
const EDITS: [(u32, Edit); 6] = [
    (8, resize),
    (3, resize_everywhere),
    (2, swap_loops),
    (1, drop_hint),
    (2, unroll_partly),
    (1, move_prefetch),
];

/// A changed schedule, with what was done to it.
pub(crate) fn edit(schedule: &str, random: &mut SmallRng) -> (String, String) {
    let mut lines: Vec<_> = schedule.lines().filter(|line| !line.is_empty()).map(String::from).collect();
    let count = *[1, 1, 1, 2, 2, 3].choose(random).expect("there are choices");
    let apply = |_| EDITS.choose_weighted(random, |edit| edit.0).ok()?.1(&mut lines, random);
    let changes = (0..count).filter_map(apply).join(", ");
    (lines.join("\n"), changes)
}

/// Where the first group of a pattern matches: each line, and the place in it.
fn find(lines: &[String], pattern: &str) -> Vec<(usize, Range<usize>)> {
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    let in_line = |(at, line): (usize, &String)| Some((at, pattern.captures(line)?.get(1)?.range()));
    lines.iter().enumerate().filter_map(in_line).collect()
}

/// The numbers in the lists of some steps.
fn factors(lines: &[String], steps: &str) -> Vec<(usize, Range<usize>, i64)> {
    let number = Regex::new(r"\b\d+\b").expect("the pattern is valid");
    let in_list = |(at, list): (usize, Range<usize>)| {
        let found = number.find_iter(&lines[at][list.clone()]);
        let place = |it: regex_lite::Match<'_>| {
            Some((at, list.start + it.start()..list.start + it.end(), it.as_str().parse().ok()?))
        };
        found.filter_map(place).collect_vec()
    };
    find(lines, &format!(r"sched\.(?:{steps}) .*\[(.*)\]")).into_iter().flat_map(in_list).collect()
}

fn near(size: i64, random: &mut SmallRng) -> i64 {
    let choices =
        [size * 2, size * 2, size / 2, size / 2, size * 4, size + 1, size - 1, size * 3 / 2, size * 3 / 4];
    choices.choose(random).map_or(size, |&choice| choice.max(1))
}

/// The handle that a step is first given.
fn subject(line: &str) -> &str {
    let step = line.split_once("sched.").map_or(line, |(_, step)| step);
    step.split([' ', ',']).nth(1).unwrap_or(step)
}

/// Changes one factor, and the padding that was made for it.
fn resize(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    let (at, place, old) = factors(lines, "split|tile").choose(random)?.clone();
    let new = near(old, random);
    lines[at].replace_range(place, &new.to_string());
    let pads = factors(&lines[..at], "pad");
    let latest = pads.last().map(|&(line, ..)| line);
    if let Some((line, place, _)) =
        pads.into_iter().find(|&(line, _, size)| Some(line) == latest && size == old && old > 1)
    {
        lines[line].replace_range(place, &new.to_string());
    }
    Some(format!("{} by {new} for {old}", subject(&lines[at])))
}

/// Changes a size that several steps must agree on, such as a number of threads.
fn resize_everywhere(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    let mut all = factors(lines, "split|tile|pad");
    all.retain(|&(.., size)| size > 1);
    let old = all.choose(random)?.2;
    let new = near(old, random);
    for (at, place, _) in all.into_iter().rev().filter(|&(.., size)| size == old) {
        lines[at].replace_range(place, &new.to_string());
    }
    Some(format!("every {old} to {new}"))
}

fn swap_loops(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    let (at, place) = find(lines, r"sched\.reorder (%[^ ,]+(?:, %[^ ,]+)+)").choose(random)?.clone();
    let mut loops: Vec<_> = lines[at][place.clone()].split(", ").map(String::from).collect();
    let outer = random.random_range(0..loops.len() - 1);
    loops.swap(outer, outer + 1);
    lines[at].replace_range(place, &loops.join(", "));
    Some(format!("{} outside {}", loops[outer], loops[outer + 1]))
}

/// Leaves out a step that nothing else refers to.
fn drop_hint(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    let (at, _) = *find(lines, r"^ *sched\.(unroll|prefetch|storage_align|run_ahead|slide|parallel) ")
        .choose(random)?;
    Some(format!("no `{}`", std::mem::take(&mut lines[at]).trim()))
}

fn unroll_partly(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    // Most of the time goes to the loop just outside one that is expanded.
    let expanded: Vec<_> = find(lines, r"sched\.(?:unroll|vectorize) (%\S+)");
    let expanded: Vec<_> = expanded.into_iter().map(|(at, place)| &lines[at][place]).collect();
    let orders = find(lines, r"sched\.reorder (.*)");
    let pairs = orders.into_iter().flat_map(|(at, place)| lines[at][place].split(", ").tuple_windows());
    let outer = pairs.filter(|(outer, inner)| !expanded.contains(outer) && expanded.contains(inner));
    let each = outer.map(|(outer, _)| outer.to_string()).collect_vec().choose(random)?.clone();
    let (factor, end) = ([2, 4, 8].choose(random)?, lines.iter().rposition(|line| line.trim() == "}")?);
    lines[end] =
        format!("{each}_o, {each}_copies = sched.split {each} by [{factor}]\nsched.unroll {each}_copies\n}}");
    Some(format!("{each} unrolled by {factor}"))
}

fn move_prefetch(lines: &mut [String], random: &mut SmallRng) -> Option<String> {
    let (at, place) = find(lines, r"sched\.(?:prefetch|run_ahead) .* by (\d+)").choose(random)?.clone();
    let distance = near(lines[at][place.clone()].parse().ok()?, random);
    lines[at].replace_range(place, &distance.to_string());
    Some(format!("{} ahead by {distance}", subject(&lines[at])))
}
