use std::path::PathBuf;
use std::{fs, io};

use pusherboy::corpus::{Query, Run, Tally, WriteMode};
use pusherboy::format::{Input, ResultFormat};
use pusherboy::{EdgeRule, Options, Status};
use tempfile::TempDir;

/// Solved, with an awkward id; invalid; unsolvable; solved with no moves; solved.
const BOARDS: &str = include_str!("../fixtures/release-0.1/boards.jsonl");

struct Desk {
    _folder: TempDir,
    boards: PathBuf,
    results: PathBuf,
    meta: PathBuf,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [boards, results, meta] =
            ["boards", "results", "results.meta"].map(|name| folder.path().join(name));
        fs::write(&boards, BOARDS).unwrap();
        Self { _folder: folder, boards, results, meta }
    }

    fn run(&self, options: Options, format: ResultFormat, mode: WriteMode) -> io::Result<Tally> {
        let run = Run::new(options.deterministic(true).threads(1));
        run.write_file(Input::new([&self.boards])?, format, &self.results, mode)
    }

    fn resume(&self, format: ResultFormat) -> io::Result<Tally> {
        self.run(Options::new(), format, WriteMode::Resume)
    }

    /// The results without their times.
    fn results(&self) -> Vec<String> {
        let timeless = |line: &str| {
            let is_time =
                |field: &&str| field.starts_with("\"seconds\"") || field.starts_with("0.");
            line.split(',').filter(|field| !is_time(field)).collect()
        };
        fs::read_to_string(&self.results).unwrap().lines().map(timeless).collect()
    }
}

#[test]
fn a_result_file_cut_at_every_byte_resumes_to_the_same_results() {
    for &format in ResultFormat::ALL {
        let desk = Desk::new();
        let tally = desk.resume(format).unwrap();
        let (expected, whole, meta) =
            (desk.results(), fs::read(&desk.results).unwrap(), fs::read(&desk.meta).unwrap());
        for cut in 0..=whole.len() {
            fs::write(&desk.results, &whole[..cut]).unwrap();
            fs::write(&desk.meta, &meta).unwrap();
            assert_eq!(
                (desk.resume(format).unwrap(), desk.results()),
                (tally, expected.clone()),
                "cut at {cut}"
            );
            let kept = whole[..cut].iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
            assert_eq!(fs::read(&desk.results).unwrap()[..kept], whole[..kept]);
        }
    }
}

#[test]
fn a_meta_file_cut_at_every_byte_resumes_too() {
    let desk = Desk::new();
    desk.resume(ResultFormat::Judge).unwrap();
    let (expected, meta) = (desk.results(), fs::read_to_string(&desk.meta).unwrap());
    for cut in 0..meta.len() {
        fs::write(&desk.meta, &meta[..cut]).unwrap();
        desk.resume(ResultFormat::Judge).unwrap();
        assert_eq!(desk.results(), expected, "cut at {cut}");
    }
}

#[test]
fn a_file_of_inspections_resumes() {
    for format in [ResultFormat::Jsonl, ResultFormat::Csv] {
        let desk = Desk::new();
        let resume = || {
            let (run, input) = (Run::new(Options::new()), Input::new([&desk.boards]).unwrap());
            let tally = run.query(Query::Inspect).write_file(
                input,
                format,
                &desk.results,
                WriteMode::Resume,
            );
            (tally.unwrap(), fs::read_to_string(&desk.results).unwrap())
        };
        let (tally, whole) = resume();
        fs::write(&desk.results, &whole[..whole.len() - 3]).unwrap();
        assert_eq!(resume(), (tally, whole));
    }
}

/// Files that users have stored must open in every later release.
#[test]
fn a_run_that_release_0_1_began_is_finished() {
    let desk = Desk::new();
    let stored = include_str!("../fixtures/release-0.1/results.jsonl");
    fs::write(&desk.results, stored).unwrap();
    fs::write(&desk.meta, include_str!("../fixtures/release-0.1/results.jsonl.meta")).unwrap();
    assert_eq!(desk.resume(ResultFormat::Jsonl).unwrap().total(), 5);
    assert!(fs::read_to_string(&desk.results).unwrap().starts_with(stored));
}

#[test]
fn a_file_from_another_run_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.resume(ResultFormat::Judge).unwrap();
    let before = desk.results();
    let refusal = |options, format, mode| {
        let message = desk.run(options, format, mode).unwrap_err().to_string();
        assert_eq!(desk.results(), before);
        message
    };
    assert!(refusal(Options::new(), ResultFormat::Judge, WriteMode::New).contains("exists"));
    assert!(
        refusal(Options::new().edge(EdgeRule::Stay), ResultFormat::Judge, WriteMode::Resume)
            .contains("edge rule clear")
    );
    assert!(
        refusal(Options::new(), ResultFormat::Jsonl, WriteMode::Resume).contains("judge format")
    );
    fs::write(&desk.boards, BOARDS.replace(".a.", ".b.")).unwrap();
    assert!(
        refusal(Options::new(), ResultFormat::Judge, WriteMode::Resume).contains("other input")
    );
    fs::remove_file(&desk.meta).unwrap();
    assert!(refusal(Options::new(), ResultFormat::Judge, WriteMode::Resume).contains(".meta"));

    assert_eq!(
        desk.run(Options::new(), ResultFormat::Jsonl, WriteMode::Overwrite).unwrap().total(),
        5
    );
    assert_eq!(desk.results().len(), 5);
}

#[test]
fn a_retry_searches_again_only_for_the_unknown_boards() {
    let desk = Desk::new();
    let first = desk.run(Options::new().max_nodes(2), ResultFormat::Jsonl, WriteMode::New).unwrap();
    assert_eq!(first.of(Status::Unknown), 1);
    assert_eq!(desk.resume(ResultFormat::Jsonl).unwrap(), first);
    let before = fs::read_to_string(&desk.results).unwrap();

    let second = desk.run(Options::new(), ResultFormat::Jsonl, WriteMode::RetryUnknown).unwrap();
    assert_eq!((second.of(Status::Unknown), second.of(Status::Solved), second.total()), (0, 3, 5));
    let after = fs::read_to_string(&desk.results).unwrap();
    assert!(
        before.lines().zip(after.lines()).all(|(old, new)| (old == new) != old.contains("unknown"))
    );
}

#[test]
fn a_wrong_answer_that_waits_in_the_log_is_refused() {
    let desk = Desk::new();
    desk.resume(ResultFormat::Judge).unwrap();
    let piece =
        r#"{"start":4,"tally":{"counts":[1,0,0,0],"is_cut_short":false},"output":"4\n1\nUDD\n"}"#;
    fs::write(&desk.meta, fs::read_to_string(&desk.meta).unwrap() + piece + "\n").unwrap();
    fs::write(&desk.results, "").unwrap();
    let error = desk.resume(ResultFormat::Judge).unwrap_err().to_string();
    assert!(error.contains("results.meta") && error.contains("board 4"), "{error}");
}
