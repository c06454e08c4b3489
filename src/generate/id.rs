//! Ids from which a board can be made again, such as `unique/12x9/20/seed=7/attempt=153/tall=0.5`.

use super::attempt::{Attempt, Generated};
use super::recipe::{GenerateError, Recipe};

impl Recipe {
    /// The id of a board that this recipe made. It names only the settings that are not defaults.
    ///
    /// ```
    /// use pusherboy::generate::{Generated, Generator, Recipe};
    /// let recipe = Recipe::ranged(8..=20, 8..=20, 10..=40).tall(0.2).seed(7);
    /// let made = Generator::new(recipe.clone())?.nth(5).unwrap()?;
    /// assert_eq!(Generated::from_id(&recipe.id_of(&made))?, made);
    /// # Ok::<(), pusherboy::generate::GenerateError>(())
    /// ```
    pub fn id_of(&self, Generated { board, attempt, .. }: &Generated) -> String {
        let (width, height, blocks) = (board.width(), board.height(), board.blocks());
        let style = self.style().into_iter().zip(Self::new(0, 0, 0).style());
        let style: String =
            style.filter_map(|(own, default)| (own != default).then_some(own)).collect();
        format!(
            "{}/{width}x{height}/{blocks}/seed={}/attempt={attempt}{style}",
            self.kind, self.seed
        )
    }

    fn style(&self) -> [String; 8] {
        [
            format!("/play={}", self.play),
            format!("/edge={}", self.edge),
            format!("/max-pile={}", self.max_pile),
            format!("/tall={}", self.tall),
            format!("/merge={}", self.merge),
            format!("/border={}", self.border),
            format!("/over-edge={}", self.over_edge),
            self.fill.map_or(String::new(), |(least, most)| format!("/fill={least}..{most}")),
        ]
    }

    fn from_id(id: &str) -> Option<(Self, u64)> {
        let mut parts = id.split('/');
        let (kind, (width, height), blocks) =
            (parts.next()?, parts.next()?.split_once('x')?, parts.next()?);
        let mut recipe = Self::new(width.parse().ok()?, height.parse().ok()?, blocks.parse().ok()?);
        let mut attempt = None;
        for part in parts {
            match part.split_once('=')? {
                ("seed", value) => recipe.seed = value.parse().ok()?,
                ("attempt", value) => attempt = value.parse().ok(),
                ("play", value) => recipe.play = value.parse().ok()?,
                ("edge", value) => recipe.edge = value.parse().ok()?,
                ("max-pile", value) => recipe.max_pile = value.parse().ok()?,
                ("tall", value) => recipe.tall = value.parse().ok()?,
                ("merge", value) => recipe.merge = value.parse().ok()?,
                ("border", value) => recipe.border = value.parse().ok()?,
                ("over-edge", value) => recipe.over_edge = value.parse().ok()?,
                ("fill", value) => {
                    let (least, most) = value.split_once("..")?;
                    recipe.fill = Some((least.parse().ok()?, most.parse().ok()?));
                }
                _ => return None,
            }
        }
        Some((recipe.kind(kind.parse().ok()?), attempt?))
    }
}

impl Generated {
    /// Makes the board of an id from [`Recipe::id_of`] again.
    pub fn from_id(id: &str) -> Result<Self, GenerateError> {
        let made =
            Recipe::from_id(id).and_then(|(recipe, number)| Attempt::new(&recipe, number).made);
        made.ok_or(GenerateError::Setting("that is not the id of a generated board"))
    }
}
