use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use pusherboy::corpus::{Run, Tally, WriteMode};
use pusherboy::format::{AnswerReader, BoardFormat, Input, ResultFormat};
use pusherboy::generate::{Kind, Recipe};
use pusherboy::{Cancel, EdgeRule, Options, Status};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use tempfile::TempDir;

use crate::formats::write;
use crate::generate;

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
fn a_meta_file_cut_at_every_byte_after_its_header_resumes_too() {
    let desk = Desk::new();
    desk.resume(ResultFormat::Judge).unwrap();
    let (expected, meta) = (desk.results(), fs::read_to_string(&desk.meta).unwrap());
    for cut in meta.find('\n').unwrap() + 1..meta.len() {
        fs::write(&desk.meta, &meta[..cut]).unwrap();
        desk.resume(ResultFormat::Judge).unwrap();
        assert_eq!(desk.results(), expected, "cut at {cut}");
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

/// All that `--deterministic` fixes. A limit may change the nodes of a proof, and so its reason.
fn answers(path: &Path) -> Vec<(Option<u64>, Status, Option<pusherboy::Solution>)> {
    let answers = AnswerReader::open(path).unwrap().map(Result::unwrap);
    answers.map(|it| (it.index, it.status, it.solution)).collect()
}

/// The status of each board in a result file, with the blocks that its best game leaves.
fn stored(path: &Path) -> Vec<(Status, usize)> {
    let answers = AnswerReader::open(path).unwrap().map_while(Result::ok);
    answers.map(|it| (it.status, it.outcome.map_or(0, |outcome| outcome.left()))).collect()
}

#[test]
fn no_sequence_of_limits_kills_torn_writes_and_retries_loses_a_result() {
    let mut rng = ChaCha8Rng::seed_from_u64(19);
    let mut below = move |limit: usize| rng.next_u32() as usize % limit;
    let recipe = |kind| Recipe::ranged(7..=13, 7..=13, Some(8..=30)).kind(kind);
    let boards = [generate(recipe(Kind::Solvable), 300), generate(recipe(Kind::Random), 200)];
    let text = write(&boards.concat(), BoardFormat::Line).replacen(',', ",?", 1);
    for &format in ResultFormat::ALL.iter().cycle().take(9) {
        let (desk, mut known) = (Desk::new(), Vec::new());
        fs::write(&desk.boards, &text).unwrap();
        let (tally, clean) = (desk.resume(format).unwrap(), answers(&desk.results));
        fs::remove_file(&desk.results).unwrap();
        for _ in 0..14 {
            let mode = [WriteMode::Resume, WriteMode::RetryUnknown][below(2)];
            let (cancel, mut events, mut image) = (Cancel::new(), below(8), None);
            let options = Options::new().deterministic(true).threads(1 + below(3));
            let run = Run::new(options.max_nodes(1 << below(12)).cancel(cancel.clone()))
                .total_timeout((below(3) == 0).then(|| Duration::from_millis(below(12) as u64)))
                .observe(|_| {
                    // The files as a kill at this moment would leave them.
                    if events == 0 && image.is_none() {
                        image = Some([&desk.results, &desk.meta].map(|it| fs::read(it).unwrap()));
                        cancel.cancel();
                    }
                    events = events.saturating_sub(1);
                });
            let ran =
                run.write_file(Input::new([&desk.boards]).unwrap(), format, &desk.results, mode);
            assert!(
                ran.as_ref().err().is_none_or(|it| it.kind() == io::ErrorKind::Interrupted),
                "{ran:?}"
            );
            if let Some([results, meta]) = image.filter(|_| below(2) == 0) {
                fs::write(&desk.results, results).and(fs::write(&desk.meta, meta)).unwrap();
            }
            let now = stored(&desk.results);
            let is_kept = |(old, new): (&(Status, usize), &(Status, usize))| match old.0 {
                Status::Unknown => new.0 != Status::Unknown || new.1 <= old.1,
                _ => new.0 == old.0,
            };
            assert!(now.len() >= known.len() && known.iter().zip(&now).all(is_kept), "{format}");
            known = now;
            if below(3) == 0 {
                // A torn write: some of a line, and perhaps the zeros of a power cut.
                let path = [&desk.results, &desk.meta][below(2)];
                let bytes = fs::read(path).unwrap();
                let tail = [&b"{\"start\":1"[..], b"1", &[0; 99]][below(3)];
                fs::write(path, [&bytes, tail].concat()).unwrap();
            }
        }
        assert_eq!(desk.run(Options::new(), format, WriteMode::RetryUnknown).unwrap(), tally);
        assert!(answers(&desk.results) == clean, "{format}");
        assert!(!fs::read_to_string(&desk.meta).unwrap().contains("output"));
    }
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
