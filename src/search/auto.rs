use super::{Verdict, solver::Task};
use crate::position::Word;
pub fn search<W: Word>(t: &Task<W>) -> Verdict {
    super::dfs::Dfs::new(t).finish()
}
