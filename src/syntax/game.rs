//! Game IDs and save files, as all of Simon Tatham's puzzles write them.

use itertools::Itertools;

use super::mistake::Mistake;
use super::token::is_blank;

const SAVE_FILE: &str = "SAVEFILE:";

/// An ID is `parameters:description`.
#[derive(Clone, Copy)]
pub struct GameId<'a> {
    /// Only a save file names its game.
    pub game: Option<&'a str>,
    pub parameters: &'a str,
    pub description: &'a str,
}

pub fn is_save_file(line: &str) -> bool {
    line.starts_with(SAVE_FILE)
}

impl<'a> GameId<'a> {
    /// Reads a save file, or an ID that stands alone. `game` is what to call it in a message.
    pub fn read(lines: &[&'a str], game: &str) -> Result<Self, Mistake<'a>> {
        if is_save_file(lines[0]) {
            return Self::read_save_file(lines);
        }
        let Some((parameters, description)) = lines[0].split_once(':') else {
            let message = format!("this is a random seed, which only {game} can expand");
            let help = format!("open it in {game}, and copy the ID from the Game > Specific menu");
            return Err(Mistake::new(lines[0], message).help(help));
        };
        match lines.get(1) {
            Some(extra) => Err(Mistake::new(extra, "there is more after the game ID")
                .help("a file holds one ID, on one line")),
            None => Ok(Self { game: None, parameters, description }),
        }
    }

    /// Each line is `KEY     :length:value`.
    fn read_save_file(lines: &[&'a str]) -> Result<Self, Mistake<'a>> {
        let fields: Vec<(_, _, _)> =
            lines.iter().filter_map(|line| line.splitn(3, ':').collect_tuple()).collect();
        let field = |wanted: &str| {
            let is_wanted = |key: &str| key.trim_matches(is_blank).eq_ignore_ascii_case(wanted);
            let missing =
                || Mistake::new(lines[0], format!("this save file has no `{wanted}` line"));
            fields
                .iter()
                .find(|(key, ..)| is_wanted(key))
                .map(|&(.., value)| value)
                .ok_or_else(missing)
        };
        Ok(Self {
            game: Some(field("GAME")?),
            // `PARAMS` is the choice for the next game, which may be of another size.
            parameters: field("CPARAMS").or_else(|_| field("PARAMS"))?,
            description: field("DESC")?,
        })
    }
}

/// Whether this is the rest of a random seed after its parameters. A link writes the `#` as `%23`.
pub fn is_seed(rest: &str) -> bool {
    let seed = rest.strip_prefix('#').or_else(|| rest.strip_prefix("%23"));
    seed.is_some_and(|seed| seed.starts_with(|c: char| c.is_ascii_digit()))
}

/// The help for an ID that is damaged.
pub fn copy_again(game: &str) -> String {
    format!("copy the whole ID from {game}'s Game > Specific menu")
}
