//! Languages whose runtime is slow to start. The peers run each through a script, `a.script`.

use crate::measure::Goal::Faster;
use crate::measure::{Place, Row};
use crate::rows::{self, judge, row, stressed, toster};
use crate::workloads::{self, SUM_JAVA, SUM_PY};

const SUM_KOTLIN: &str = "fun main() = println(readLine()!!.split(\" \").map { it.toLong() }.sum())\n";
const SUM_NUMPY: &str = "import numpy\nprint(numpy.array(input().split(), dtype=numpy.int64).sum())\n";

fn set_up(place: &Place, file: &str, source: &str, build: &str, run: &str) {
    workloads::stress(place);
    workloads::sum_cases(place, "a", 200);
    place.shell("rm solutions/a.cpp");
    place.write(&format!("solutions/{file}"), source);
    place.write("a.script", format!("#!/bin/sh\nexec {run}\n"));
    place.shell(&format!("chmod +x a.script && {build}"));
}

fn java(place: &Place) {
    let build = "cp solutions/a.java Main.java && javac Main.java";
    set_up(place, "a.java", SUM_JAVA, build, "java -XX:+UseSerialGC Main");
}

fn kotlin(place: &Place) {
    let build = "kotlinc solutions/a.kt -include-runtime -d a.jar 2> /dev/null";
    set_up(place, "a.kt", SUM_KOTLIN, build, "java -XX:+UseSerialGC -jar a.jar");
}

fn pypy(place: &Place) {
    set_up(place, "a.pypy", SUM_PY, "true", "pypy3 solutions/a.pypy");
}

fn numpy(place: &Place) {
    // Past a version manager's shim, as the judge goes.
    let build = "ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" python";
    set_up(place, "a.py", SUM_NUMPY, build, "\"$(readlink python)\" solutions/a.py");
}

fn stress(work: &'static str, goal: f64, prepare: fn(&Place)) -> Row {
    let contenders = [rows::stress("reference.cpp", 1000), stressed("./a.static", "./a.script", 1000)];
    row(work, Faster(goal), prepare, contenders)
}

fn cases(work: &'static str, prepare: fn(&Place)) -> Row {
    row(work, Faster(5.0), prepare, [judge(), toster("./a.script", "200 correct")])
}

pub fn rows() -> Vec<Row> {
    vec![
        stress("Stress, Java against C++, 1,000 runs", 20.0, java),
        stress("Stress, Kotlin against C++, 1,000 runs", 20.0, kotlin),
        stress("Stress, PyPy against C++, 1,000 runs", 10.0, pypy),
        stress("Stress, NumPy against C++, 1,000 runs", 15.0, numpy),
        cases("200 small cases, Java", java),
        cases("200 small cases, Kotlin", kotlin),
        cases("200 small cases, PyPy", pypy),
        cases("200 small cases, NumPy", numpy),
    ]
}
