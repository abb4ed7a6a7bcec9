//! The tuner as a library. It edits the text of a schedule at random, and keeps an edit that measures faster.

mod command;
mod edits;
mod program;
mod search;
mod trial;

pub use command::tune_main;
