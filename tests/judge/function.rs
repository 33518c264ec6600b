//! Classes judged as their sites take them.

use judge::function::Function;
use judge::model::Signature;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{Sandbox, has};

/// A workspace with the problem `p`, which has one case.
fn problem(settings: &str, input: &str, expected: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.toml", settings).case("p/1", input, expected);
    sandbox
}

fn many(item: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    vec(item, 0..5).prop_map(Value::from).boxed()
}

fn set(item: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    let distinct = |mut items: Vec<Value>| {
        items.sort_by_key(Value::to_string);
        items.dedup();
        items.into()
    };
    vec(item, 0..5).prop_map(distinct).boxed()
}

fn tree() -> BoxedStrategy<Value> {
    let in_level_order = |nodes: Vec<Option<i32>>| {
        let mut places = 1;
        let has_parent = |node: &Option<i32>| {
            let is_open = places > 0;
            places += if node.is_some() { 1 } else { -1 };
            is_open
        };
        json!(nodes.into_iter().take_while(has_parent).collect::<Vec<_>>())
    };
    vec(prop::option::weighted(0.7, any::<i32>()), 0..12).prop_map(in_level_order).boxed()
}

fn nested() -> BoxedStrategy<Value> {
    any::<i32>().prop_map(Value::from).prop_recursive(3, 12, 4, many).boxed()
}

/// Each type, with its values as LeetCode writes them.
fn types() -> Vec<(&'static str, BoxedStrategy<Value>)> {
    let int = || prop_oneof![any::<i32>(), Just(i32::MIN), Just(i32::MAX)].prop_map(Value::from).boxed();
    let long = || prop_oneof![any::<i64>(), Just(i64::MIN), Just(i64::MAX)].prop_map(Value::from).boxed();
    let double = || prop_oneof![prop::num::f64::NORMAL, -9.0..9.0, Just(-0.0)].prop_map(Value::from).boxed();
    let boolean = || any::<bool>().prop_map(Value::from).boxed();
    // C++'s `char` holds no more than ASCII.
    let letter = || (0..128u8).prop_map(|byte| json!(char::from(byte))).boxed();
    let string = || {
        let awkward = prop::sample::select(" \n\r\t\0\"\\␛nre\u{a0}\u{feff}".chars().collect::<Vec<_>>());
        vec(prop_oneof![any::<char>(), awkward], 0..6).prop_map(|text| json!(String::from_iter(text))).boxed()
    };
    vec![
        ("int", int()),
        ("long", long()),
        ("double", double()),
        ("boolean", boolean()),
        ("char", letter()),
        ("String", string()),
        ("ListNode", many(int())),
        ("TreeNode", tree()),
        ("NestedInteger", nested()),
        ("List<NestedInteger>", many(nested())),
        ("int[][][]", many(many(many(int())))),
        ("long[]", many(long())),
        ("double[]", many(double())),
        ("boolean[]", many(boolean())),
        ("char[][]", many(many(letter()))),
        ("String[]", many(string())),
        ("ListNode[]", many(many(int()))),
        ("List<TreeNode>", many(tree())),
        ("List<List<String>>", many(many(string()))),
        ("List<Character>", many(letter())),
        ("List<Boolean>", many(boolean())),
        ("List<Double>[]", many(many(double()))),
        ("List<int[]>", many(many(int()))),
        ("Set<String>", set(string())),
        ("Set<Character>", set(letter())),
        ("Set<List<Integer>>", set(many(int()))),
        ("List<Set<Long>>", many(set(long()))),
    ]
}

/// Judges the starter class with each placeholder replaced by `echo`, on random values of every type.
/// A driver could misread and miswrite alike, so `probes` look inside a string and a tree.
fn round_trip(language: &str, extension: &str, placeholder: &str, echo: &str, probes: [&str; 2]) {
    let types = types();
    let mut signature = ["Echo()", "int lines(String x)", "int left(TreeNode x)"].map(String::from).to_vec();
    signature.extend(types.iter().enumerate().map(|(index, (ty, _))| format!("{ty} echo{index}({ty} x)")));
    let function = Function::new(&Signature { methods: signature.clone(), ..Signature::default() }).unwrap();
    let starter = function.starter(language).unwrap();
    let source = probes.iter().fold(starter, |source, probe| source.replacen(placeholder, probe, 1));
    let sandbox = problem(
        &format!("signature = {signature:?}\ntolerance = 1e-15\n"),
        r#"["Echo", "lines", "left"] [[], ["a\n␛n\n\\n"], [[1, 2, 3]]]"#,
        "[null, 2, 2]",
    );
    sandbox.write(&format!("solutions/p.{extension}"), source.replace(placeholder, echo));

    let config = ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() };
    let rounds = config.cases / 4;
    let mut runner = TestRunner::new(config);
    let (mut names, mut arguments, mut results) = (vec![json!("Echo")], vec![json!([])], vec![Value::Null]);
    for (index, (_, values)) in (0..rounds).flat_map(|_| types.iter().enumerate()) {
        let value = values.new_tree(&mut runner).unwrap().current();
        names.push(json!(format!("echo{index}")));
        arguments.push(json!([value]));
        results.push(value);
    }
    sandbox.case("p/2", format!("{}\n{}\n", json!(names), json!(arguments)), json!(results).to_string());
    sandbox.judge("p --time-limit 20s").exits(0);
}

#[test]
fn every_type_round_trips_through_rust() {
    let probes =
        ["x.matches('\\n').count() as i32", "x.unwrap().borrow().left.as_ref().unwrap().borrow().val"];
    round_trip("rust", "rs", "todo!()", "x", probes);
}

#[test]
fn every_type_round_trips_through_cpp() {
    if has("g++") {
        let probes = ["return count(x.begin(), x.end(), '\\n')", "return x->left->val"];
        round_trip("cpp", "cpp", "throw logic_error(\"not written yet\")", "return x", probes);
    }
}

#[test]
fn every_type_round_trips_through_java() {
    if has("javac") {
        let probes = ["return x.split(\"\\n\").length - 1", "return x.left.val"];
        round_trip(
            "java",
            "java",
            "throw new UnsupportedOperationException(\"not written yet\")",
            "return x",
            probes,
        );
    }
}

#[test]
fn every_type_round_trips_through_python() {
    if has("python3") {
        let probes = ["return x.count('\\n')", "return x.left.val"];
        round_trip("python", "py", "raise NotImplementedError", "return x", probes);
    }
}

#[test]
fn a_java_class_from_a_blog_is_judged_unchanged() {
    if !has("javac") {
        return;
    }
    let source = "package com.example.ladder;\r\n\r\n/** 单词接龙：广度优先搜索。 */\r\npublic class Solution {\r\n\
        public int ladderLength(String start, String end, HashSet<String> dict) {\r\n\
            Queue<Pair<String, Integer>> queue = new LinkedList<>(); // 队列\r\n\
            queue.add(new Pair<>(start, 1));\r\n\
            dict.add(end);\r\n\
            while (!queue.isEmpty()) {\r\n\
                Pair<String, Integer> step = queue.poll();\r\n\
                System.out.println(\"at \" + step.getKey());\r\n\
                if (step.getKey().equals(end)) return step.getValue();\r\n\
                for (String word : new ArrayList<>(dict)) { // 只差一个字母\r\n\
                    long changes = IntStream.range(0, word.length()).filter(i -> word.charAt(i) != step.getKey().charAt(i)).count();\r\n\
                    if (changes == 1 && dict.remove(word)) queue.add(new Pair<>(word, step.getValue() + 1));\r\n\
                }\r\n\
            }\r\n\
            return 1 / dict.size() - 1;\r\n\
        }\r\n\
        public static void main(String[] args) { System.out.println(5); }\r\n}";
    let signature = "signature = 'int ladderLength(String start, String end, Set<String> dict)'";
    let sandbox = problem(signature, "hit\ncog\n5\nhot\ndot\ndog\nlot\nlog\n", "5\n");
    sandbox.case("p/2", r#"start = "a", end = "c", dict = []"#, "2").write("solutions/p.java", source);
    sandbox.judge("p").exits(0);
    assert_eq!(sandbox.read("solutions/p.java"), source);
}

#[test]
fn a_void_method_is_judged_by_its_argument_and_its_prints_are_only_shown() {
    let settings = "signature = 'void appendTo(int[] extra, List<Integer> nums)'\nresult-argument = 'nums'";
    let sandbox = problem(settings, "extra = [3], nums = [1,2]", "[1,2,3]");
    sandbox.case("p/2", "[] [7]", "[8]");
    for (tool, file, source) in [
        (
            "rustc",
            "p.rs",
            "#![allow(unused)]\nimpl Solution {\n    pub fn append_to(extra: &[i32], nums: &mut Vec<i32>) {\n\
             println!(\"size {}\", nums.len()); nums.extend(extra) } }\nfn main() {}",
        ),
        (
            "g++",
            "p.cpp",
            "struct Solution { void appendTo(vector<int>& nums, int n, int) { nums.push_back(n); }\n\
             void appendTo(const vector<int> extra, vector<int>& nums) { cout << \"size \" << nums.size();\n\
             for (int n : extra) appendTo(nums, n, 0); } };\nint main() { puts(\"1\\n8\"); }",
        ),
        (
            "python3",
            "p.py",
            "def append_to(extra: List[int], nums):\n    print('size', len(nums))\n    nums += deque(extra)\n",
        ),
    ] {
        if has(tool) {
            let ran = sandbox.write(file, source).judge(&format!("p --solution {file}"));
            ran.exits(1)
                .says("1/2")
                .says("p/2.in")
                .says("nums[0]: expected 8, found 7")
                .says("[8]")
                .says("size 1");
        }
    }
}

/// A problem, with a right body for its method in each of Python, C++, Java and Rust, as far as the site has them.
struct NodeProblem {
    settings: &'static str,
    cases: &'static [(&'static str, &'static str)],
    bodies: &'static [&'static str],
}

const NODE_PROBLEMS: &[NodeProblem] = &[
    NodeProblem {
        settings: "signature = 'GraphNode cloneGraph(GraphNode a)'",
        cases: &[("[[2],[1]]", "[[2],[1]]")],
        bodies: &[
            "b = Node(1); b.neighbors.append(Node(a.neighbors[0].val, [b])); return b",
            "auto b = new Node(1); b->neighbors = {new Node(a->neighbors[0]->val, {b})}; return b;",
            "Node b = new Node(1); b.neighbors.add(new Node(a.neighbors.get(0).val, List.of(b))); return b;",
        ],
    },
    NodeProblem {
        settings: "signature = 'NaryTreeNode f(NaryTreeNode a)'",
        cases: &[("[1,null,2,3,null,null,4,5,null,null,6]", "[3,null,4,5,null,null,6]")],
        bodies: &["return a.children[1]", "return a->children[1];", "return a.children.get(1);"],
    },
    NodeProblem {
        settings: "signature = 'TreeLinkNode f(TreeLinkNode a)'",
        cases: &[("[1,2,3,null,null,4]", "[1,#,2,3,#,4,#]")],
        bodies: &[
            "a.left.next = a.right; return a",
            "a->left->next = a->right; return a;",
            "a.left.next = a.right; return a;",
        ],
    },
    NodeProblem {
        settings: "signature = '@ByIndex ListNode f(ListNode a, @Cycle int pos)'",
        cases: &[("head = [5,5], pos = 1", "tail connects to node index 1"), ("[5,5] -1", "no cycle")],
        bodies: &["return a.next.next", "return a->next->next;", "return a.next.next;"],
    },
    NodeProblem {
        settings: "signature = '@ByValue ListNode f(ListNode a, ListNode b, @Join int i, @Join int j)'",
        cases: &[("[1,8] [8] 1 0", "Intersected at '8'"), ("[1,8] [8] 2 1", "No intersection")],
        bodies: &[
            "return b if a.next is b else None",
            "return a->next == b ? b : nullptr;",
            "return a.next == b ? b : null;",
        ],
    },
    NodeProblem {
        settings: "signature = '@ByValue TreeNode f(@Hidden TreeNode root, @ByValue TreeNode a)'",
        cases: &[("[1,2,3,null,null,4] 3", "4"), ("[1,2] 2", "null")],
        bodies: &["return a.left", "return a->left;", "return a.left;", "a.unwrap().borrow().left.clone()"],
    },
    NodeProblem {
        settings: "signature = 'int f(int[] a)'\nresult-argument = 'a'",
        cases: &[("[1,1,2]", "2, nums = [1,2,_]")],
        bodies: &[
            "a[1] = a[2]; return 2",
            "a[1] = a[2]; return 2;",
            "a[1] = a[2]; return 2;",
            "a[1] = a[2]; 2",
        ],
    },
];

/// Fills the starter class of each problem that the language has with its body.
fn judge_node_problems(column: usize, language: &str, extension: &str, placeholder: &str) {
    let sandbox = Sandbox::new();
    for (index, problem) in NODE_PROBLEMS.iter().enumerate() {
        let settings: toml::Table = problem.settings.parse().unwrap();
        let function = Function::new(&Signature {
            methods: vec![settings["signature"].as_str().unwrap().into()],
            result_argument: settings.get("result-argument").and_then(toml::Value::as_str).map(String::from),
            ..Signature::default()
        });
        let starter = function.unwrap().starter(language);
        assert_eq!(starter.is_some(), column < problem.bodies.len(), "{}", problem.settings);
        let Some(starter) = starter else { continue };
        sandbox.write(&format!("cases/p{index}/problem.toml"), problem.settings);
        sandbox.write(
            &format!("solutions/p{index}.{extension}"),
            starter.replace(placeholder, problem.bodies[column]),
        );
        for (number, (input, expected)) in problem.cases.iter().enumerate() {
            sandbox.case(&format!("p{index}/{number}"), input, expected);
        }
    }
    let problems = NODE_PROBLEMS.iter().filter(|problem| column < problem.bodies.len()).count();
    let json = sandbox.judge("--json").exits(0).json();
    assert_eq!(json["results"].as_array().unwrap().len(), problems);
}

#[test]
fn nodes_reach_python() {
    if has("python3") {
        judge_node_problems(0, "python", "py", "raise NotImplementedError");
    }
}

#[test]
fn nodes_reach_cpp() {
    if has("g++") {
        judge_node_problems(1, "cpp", "cpp", "throw logic_error(\"not written yet\");");
    }
}

#[test]
fn nodes_reach_java() {
    if has("javac") {
        judge_node_problems(
            2,
            "java",
            "java",
            "throw new UnsupportedOperationException(\"not written yet\");",
        );
    }
}

#[test]
fn nodes_reach_rust() {
    judge_node_problems(3, "rust", "rs", "todo!()");
}

/// Judges once, and holds each case in turn to a verdict and to words in its message or evidence.
#[track_caller]
fn assert_cases(sandbox: &Sandbox, arguments: &str, wanted: &[(&str, &str)]) {
    let mut cases = sandbox.judge(&format!("{arguments} --time-limit 20s --events")).events();
    cases.retain(|event| event["event"] == "case-judged");
    cases.sort_by_key(|case| (case["problem"].to_string(), case["name"].to_string()));
    assert_eq!(cases.len(), wanted.len(), "{cases:?}");
    for (case, (verdict, words)) in cases.iter().zip(wanted) {
        assert!(
            case["verdict"] == *verdict && case.to_string().contains(words),
            "no {verdict} {words:?} in {case}"
        );
    }
}

#[test]
fn a_copy_must_have_new_nodes_and_leave_the_old_ones() {
    let sandbox =
        problem("signature = 'RandomListNode copyList(RandomListNode a)'", "[[7,null]]", "[[7,null]]");
    sandbox.case("p/2", "[[8,null]]", "[[8,null]]").case("p/3", "[[1,2],[2,null],[3,1]]", "[[3,1],[2,null]]");
    for (tool, file, source) in [
        (
            "python3",
            "p.py",
            "def copyList(a):\n    if a.val == 7: return a\n    if a.val == 8:\n        a.random = a\n        return Node(8)\n    \
             b = Node(a.random.val)\n    b.next = b.random = Node(a.random.random.val)\n    return b\n",
        ),
        (
            "g++",
            "p.cpp",
            "Node* copyList(Node* a) { if (a->val == 7) return a; if (a->val == 8) { a->random = a; return new Node(8); }\n\
             auto b = new Node(a->random->val); b->next = b->random = new Node(a->random->random->val); return b; }",
        ),
        (
            "javac",
            "p.java",
            "Node copyList(Node a) { if (a.val == 7) return a; if (a.val == 8) { a.random = a; return new Node(8); }\n\
             Node b = new Node(a.random.val); b.next = b.random = new Node(a.random.random.val); return b; }",
        ),
    ] {
        if has(tool) {
            let wanted = [("RE", "it has a node of the input"), ("RE", "must be left as it was"), ("AC", "")];
            assert_cases(sandbox.write(file, source), &format!("p --solution {file}"), &wanted);
        }
    }
}

#[test]
fn an_iterator_is_drained_and_a_codec_must_carry_its_value() {
    if !has("python3") {
        return;
    }
    let sandbox =
        problem("signature = ['@Iterator Down(int n)', 'int next()', 'boolean hasNext()']", "3", "[2,1,0]");
    let down = "class Down:\n    def __init__(self, n): self.n = n\n    def hasNext(self): return self.n > 0\n    \
                def next(self):\n        self.n -= 1\n        return self.n\n";
    sandbox.write("solutions/p.py", down).judge("p").exits(0);

    let sandbox = problem(
        "signature = ['@RoundTrip Codec()', 'String serialize(int n)', 'int deserialize(String s)']",
        "1",
        "1",
    );
    sandbox.case("p/2", "2", "2").case("p/3", "3", "3");
    // It encodes 1 properly, passes 2 off as its own encoding, and keeps 3 in the object.
    let codec = "class Codec:\n    def serialize(self, n):\n        self.n = n\n        return ['1', 2, ''][n - 1]\n    \
                 def deserialize(self, s): return int(s) if s else self.n\n";
    assert_cases(
        sandbox.write("solutions/p.py", codec),
        "p",
        &[("AC", ""), ("RE", "asks for str"), ("RE", "AttributeError")],
    );
}

#[test]
fn pythons_int_is_as_wide_as_each_solution_declares() {
    let sandbox = problem("signature = 'def f(self, a: List[int]) -> int'", "[100000]", "10000000000");
    for (tool, file, source) in [
        ("python3", "p.py", "def f(a): return a[0] * a[0]"),
        ("g++", "p.cpp", "using ll = long long; ll f(vector<int>& a) { return 1LL * a[0] * a[0]; }"),
        ("rustc", "p.rs", "fn f(a: Vec<i32>) -> i64 { a[0] as i64 * a[0] as i64 }"),
    ] {
        if has(tool) {
            sandbox.write(file, source).judge(&format!("p --solution {file}")).exits(0);
        }
    }
}

#[test]
fn errors_point_at_the_users_own_lines() {
    let sandbox = problem("signature = 'int f(int a)'", "1", "1");
    for (tool, file, source, place) in [
        ("rustc", "p.rs", "impl Solution {\n    fn f(a: i32) -> i32 {\n        b\n    }\n}\n", "p.rs:3"),
        ("g++", "p.cpp", "struct Solution {\n    int f(int a) {\n        return b;\n    }\n};\n", "p.cpp:3"),
        (
            "javac",
            "p.java",
            "class Solution {\n    int f(int a) {\n        return b;\n    }\n}\n",
            "p.java:3",
        ),
        ("python3", "p.py", "class Solution:\n    def f(self, a):\n        return b\n", "p.py\", line 3"),
    ] {
        if has(tool) {
            let ran = sandbox.write(file, source).judge(&format!("p --solution {file}"));
            ran.exits(1).says(place).never_says("judge_solution").never_says("judge_driver");
        }
    }
}

#[test]
fn a_result_of_the_wrong_kind_never_passes() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let wrongs = [
        ("boolean", "true", "return 1", ("RE", "has 1 where the signature asks for bool")),
        ("String", "None", "pass", ("RE", "has None where the signature asks for str")),
        ("String", "\"\"", "sys.exit(0)", ("WA", "it printed no result")),
        ("int", "5", "print(5); sys.exit(0)", ("WA", "it printed no result")),
        ("ListNode", "[1]", "n = ListNode(1); n.next = n; return n", ("RE", "the result has a cycle")),
    ];
    for (index, (result, expected, body, _)) in wrongs.iter().enumerate() {
        sandbox.write(&format!("cases/p{index}/problem.toml"), format!("signature = '{result} f(int a)'"));
        sandbox.case(&format!("p{index}/1"), "1", expected);
        sandbox.write(
            &format!("solutions/p{index}.py"),
            format!("class Solution:\n    def f(self, a):\n        {body}\n"),
        );
    }
    assert_cases(&sandbox, "", &wrongs.map(|(.., outcome)| outcome));
}

#[test]
fn a_stdin_program_runs_on_literals_and_a_bad_literal_is_not_its_fault() {
    if !has("python3") {
        return;
    }
    let settings = "class = 'Rows'\nsignature = 'String pick(String[] rows, int n)'";
    let sandbox = problem(settings, "{\"HAT\",\n \" E*O\"}\n1\n", "\" E*O\"");
    sandbox.write(
        "solutions/p.py",
        "rows = [input() for _ in range(int(input()))]\nprint(rows[int(input())])\n",
    );
    sandbox.judge("p").exits(0);
    sandbox.case("p/2", "{\"HAT\"}\n\"1\"\n", "HAT");
    sandbox.judge("p").exits(2).says("2.in, line 2: expected an int, found `\"1\"`");
}

#[test]
fn a_pasted_statement_goes_through_stress_to_a_bundle_with_no_driver() {
    if !has("python3") {
        return;
    }
    let statement =
        "Input: nums = [1,5]\nOutput: 5\n\nclass Solution {\n    public int top(int[] nums) {\n    }\n}\n";
    let class = |body| {
        format!("class Solution:\n    def top(self, nums: List[int]) -> int:\n        return {body}\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("cases/.keep", "").judge_with_stdin("new p --lang py --from -", statement).exits(0);
    sandbox.judge("p").exits(1).says("NotImplementedError");
    sandbox.write("cases/p/gen.py", "print([3, 9, 4])");
    sandbox.write("solutions/p/brute.py", "input()\nprint(max(map(int, input().split())))\n");
    sandbox.write("solutions/p.py", class("nums[-1]")).judge("p").exits(0);
    sandbox.judge("stress p --runs 2 --seed 1").exits(1).says("expected 9, found 4");
    assert_eq!(
        sandbox.write("solutions/p.py", class("max(nums)")).judge("bundle p").exits(0).stdout,
        class("max(nums)")
    );
}
