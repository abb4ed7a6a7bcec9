//! A folder that Vitis HLS can simulate and synthesise.

use super::{Design, HEADERS};
use crate::text::string_literal;
use itertools::Itertools;
use terrace_dialects::{hls, number_width};
use terrace_ir::{Name, Result};
use terrace_runtime::Array;

/// What each text file of a project says in its first line.
pub const MARK: &str = "Made by Terrace. Writing the project again replaces this file.";

const SCRIPT: &str = include_str!("run.tcl");

/// What an output should be.
pub struct Expected<'a> {
    /// What the interpreter gives.
    pub values: &'a Array,
    /// The position of each element that may differ, and its least and greatest rank.
    pub tolerances: Vec<[i64; 3]>,
}

/// One argument of the test bench's call.
pub struct BenchData<'a> {
    /// What messages call it.
    pub label: String,
    /// Its contents before the call.
    pub before: &'a Array,
    /// Its contents afterwards, if it is an output.
    pub after: Option<Expected<'a>>,
}

/// A word of Tcl with exactly this text.
fn tcl_word(text: &str) -> String {
    let escape = |letter: char| (letter.is_ascii_punctuation() && !"/._-".contains(letter)) || letter == ' ';
    text.chars().flat_map(|letter| escape(letter).then_some('\\').into_iter().chain([letter])).collect()
}

impl Design {
    /// The path and the contents of each file. `data` are the entry's parameters, then its results.
    pub fn project(
        &self,
        entry: Name,
        data: &[BenchData<'_>],
        extent: impl Fn(Name) -> i64,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let (callee, mut files, mut rows) = (self.entry(entry)?.0, Vec::new(), String::new());
        for (at, (argument, passing)) in
            data.iter().zip(callee.parameters.iter().chain(&callee.results)).enumerate()
        {
            files.push((format!("data/{at}.before"), argument.before.bytes().to_vec()));
            if let Some(Expected { values, tolerances }) = &argument.after {
                let tolerances = tolerances.iter().flatten().flat_map(|number| number.to_le_bytes());
                files.push((format!("data/{at}.after"), values.bytes().to_vec()));
                files.push((format!("data/{at}.tolerances"), tolerances.collect()));
            }
            let number = hls::raw_type(passing.element).unwrap_or(passing.element);
            let (label, width) = (string_literal(&argument.label), number_width(number).expect("a number"));
            let infinity = number.float_kind().map_or(0, |kind| kind.encode(f64::INFINITY));
            rows.extend([format!(
                "      {{{label}, {}, {width}, {infinity:#x}}},\n",
                argument.after.is_some()
            )]);
        }
        let (names, extents) =
            (callee.extents.iter().join(", "), callee.extents.iter().map(|&it| extent(it)).join(", "));
        let bench = format!(
            "#include \"design.h\"\n{}{}\n#include <terrace_bench.h>\n\nint main(int count, char **words) {{\n  \
             const std::vector<int64_t> extents = {{{extents}}}; /* {names} */\n  \
             return terrace_sim::test(count > 1 ? words[1] : \"data\", extents, {{\n{rows}  }});\n}}\n",
            self.host_code(),
            self.bridge(entry)?
        );
        let heads = self.chip.roots.iter().map(|top| format!("{};\n", top.head)).join("");
        let sources = [
            ("design.h", format!("#pragma once\n{}\n{heads}", self.libraries())),
            ("design.cpp", format!("#include \"design.h\"\n{}", self.chip_code())),
            ("bench.cpp", bench),
        ];
        let headers = HEADERS.map(|(name, text)| (format!("simulation/{name}"), text.into()));
        let sources = sources.map(|(path, text)| (path.into(), text)).into_iter().chain(headers);
        files.extend(sources.map(|(path, text)| (path, format!("/* {MARK} */\n{text}").into())));
        let tops = self.chip.roots.iter().map(|top| &top.name).join(" ");
        let folders =
            self.folders.iter().map(|folder| format!(" {}", tcl_word(&folder.to_string_lossy()))).join("");
        let script =
            format!("# {MARK}\nset tops {{{tops}}}\nset includes [list simulation{folders}]\n{SCRIPT}");
        files.push(("run.tcl".into(), script.into()));
        Ok(files)
    }
}
