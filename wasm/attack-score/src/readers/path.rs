//! How far a file's path climbs, and whether it ends among the system's own files.

use super::Kind::{self, Mark, Word};
use super::Reader;
use crate::lexicon::Class::*;
use crate::tokens::Gap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Path {
    #[default]
    Prose,
    /// After a word such as `php` or `ldap`, and then after its colon.
    Scheme { is_whole: bool },
    /// Among the dots and slashes that a path starts with.
    Climbing { levels: u8, dots: u8 },
    Within {
        start: Start,
        found: Found,
        after_slash: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Levels(u8),
    Scheme,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Found {
    Nothing,
    Directory,
    File,
}

const MOST_LEVELS: u8 = 5;

impl Reader for Path {
    fn next(self, gap: Gap, kind: Kind) -> Self {
        use Path::*;
        let is_slash = matches!(kind, Mark(b'/' | b'\\'));
        let is_name = !matches!(kind, Mark(mark) if !b"-.?*$%[]~".contains(&mark));
        let within = |start, before| {
            let found = match kind {
                Word(SystemFile) => Found::File,
                Word(SystemDirectory) if before == Found::Nothing => Found::Directory,
                _ => before,
            };
            Within {
                start,
                found,
                after_slash: is_slash,
            }
        };
        match (if gap == Gap::None { self } else { Prose }, kind) {
            (Scheme { is_whole: false }, Mark(b':')) => Scheme { is_whole: true },
            (Scheme { is_whole: true }, _) if is_slash => within(Start::Scheme, Found::Nothing),
            (Climbing { levels, dots }, Mark(b'.')) => Climbing {
                levels,
                dots: 2.min(dots + 1),
            },
            (Climbing { levels, dots }, _) if is_slash => Climbing {
                levels: MOST_LEVELS.min(levels + dots / 2),
                dots: 0,
            },
            (
                Climbing {
                    levels: 0,
                    dots: 1..,
                },
                Word(class),
            ) if class != SystemFile => Prose,
            (Climbing { levels, .. }, _) if is_name => {
                within(Start::Levels(levels), Found::Nothing)
            }
            (
                Within {
                    after_slash: true,
                    found: Found::Nothing,
                    ..
                },
                Mark(b'.'),
            ) => Climbing { levels: 0, dots: 1 },
            (Within { start, found, .. }, _) if is_name || is_slash => within(start, found),
            (_, Mark(b'.')) => Climbing { levels: 0, dots: 1 },
            _ if is_slash => Climbing { levels: 0, dots: 0 },
            (_, Word(ShellInterpreter | CodeGadget | CodeLibrary)) => Scheme { is_whole: false },
            _ => Prose,
        }
    }
}
