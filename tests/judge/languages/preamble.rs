//! A source means the same with its preamble precompiled as without.

use std::path::PathBuf;

use crate::support::{Ran, Sandbox, has};

/// A workspace with a cache of its own, so that its first build is a plain one.
struct Editor(Sandbox);

impl Editor {
    fn cache(&self) -> PathBuf {
        self.0.path("../cache")
    }

    fn judge(&self, source: impl AsRef<[u8]>) -> Ran {
        self.0.write("solutions/sum.cpp", source);
        let ran = Ran::of(self.0.command("").env("JUDGE_CACHE", self.cache()));
        // The process that precompiles holds this lock.
        if let Ok(turn) = std::fs::File::open(self.cache().join("builds/.preparing")) {
            turn.lock().unwrap();
        }
        ran
    }

    fn builds_with_preamble(&self) -> usize {
        let files = judge::support::files::tree(&self.cache()).unwrap();
        files.iter().filter(|(name, _)| name.ends_with("after-preamble.cpp")).count()
    }
}

const PREAMBLE: &str = "// Sum\r
#ifndef LOCAL\r
#pragma GCC diagnostic ignored \"-Wnarrowing\"\r
#else\r
#pragma GCC optimize(\"no-such-option\")\r
#endif\r
#define NDEBUG\r
#define TWICE(x) (x + missing)\r
#include <cassert>\r
#include <cstdio>\r
#include \"mine.h\"\r
";

#[test]
fn a_preamble_is_precompiled_for_later_builds_and_keeps_its_meaning() {
    if !has("g++") {
        return;
    }
    let editor = Editor(Sandbox::new());
    editor.0.case("sum/1", "", "3 12 2 sum.cpp").write("solutions/mine.h", "int three = 3;");
    let source = |edit: &str| {
        let main = "int main() { assert(false); char c{300}; printf(\"%d %d %zu %s\", three, __LINE__, sizeof \"?\", \
            __builtin_strrchr(__FILE__, '/') + 1); }";
        // The string is in Latin-1.
        let text = format!("{PREAMBLE}{main}\n{edit}");
        text.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect::<Vec<_>>()
    };
    editor.judge(source("")).exits(0);
    assert_eq!(editor.builds_with_preamble(), 0);
    editor.judge(source("int edited;")).exits(0);
    assert_eq!(editor.builds_with_preamble(), 1);

    let broken = editor.judge(source("int edited = TWICE(1);"));
    broken.exits(1).says("solutions/sum.cpp:8:").says("solutions/sum.cpp:13:");
    assert!(!broken.stdout.contains("preamble"), "{}", broken.stdout);

    // An edited header counts at once, for a build that was cached and for a new one.
    editor.0.write("solutions/mine.h", "int three = 4;");
    editor.judge(source("int edited;")).exits(1).says("4 12 2");
    editor.judge(source("int again;")).exits(1).says("4 12 2");
    assert_eq!(editor.builds_with_preamble(), 2);
}

#[test]
fn a_header_that_appears_later_is_seen_past_a_precompiled_preamble() {
    if !has("g++") {
        return;
    }
    let editor = Editor(Sandbox::sum("sum.cpp", ""));
    let source = "#include <cstdio>\n#if __has_include(\"mine.h\")\n#include \"mine.h\"\n#else\n#define THREE 3\n#endif
        int main() { printf(\"%d\", THREE); }";
    editor.judge(source).exits(0);
    editor.judge(format!("{source} ")).exits(0);
    assert_eq!(editor.builds_with_preamble(), 1);
    editor.0.write("solutions/mine.h", "#define THREE 4");
    editor.judge(format!("{source} ")).exits(1);
}
