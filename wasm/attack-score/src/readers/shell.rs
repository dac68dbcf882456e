//! What a shell would take for a command, and what for its arguments.

use super::Kind::{self, Mark, Number, Word};
use super::Reader;
use crate::lexicon::Class::{self, *};
use crate::tokens::Gap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    Prose,
    /// After `$`.
    Dollar,
    /// A command is due.
    Due(Entry),
    Command(Entry, Program, Place),
}

impl Default for Shell {
    fn default() -> Self {
        Self::Due(Entry::Alone)
    }
}

/// What put a command in reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// The start of the value, a line or a string, or the program's own name.
    Alone,
    /// `;`, `|`, `&` or `$(`.
    Separator,
    Backtick,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Known,
    /// Also an English word, such as `cat`.
    Likely,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Name,
    /// In a first argument that is a bare word or number. A second makes it prose.
    Operand,
    Flag,
    Path,
    /// After a flag or a path, where anything goes.
    Rest,
}

fn program(class: Class) -> Program {
    match class {
        ShellCommand | ShellTool | ShellInterpreter | SqlDelay => Program::Known,
        ShellWord => Program::Likely,
        _ => Program::Unknown,
    }
}

impl Reader for Shell {
    fn next(self, gap: Gap, kind: Kind) -> Self {
        use Shell::*;
        let touches = gap == Gap::None;
        match (self, kind) {
            (_, Mark(b';' | b'|' | b'&')) | (Dollar, Mark(b'(')) => Due(Entry::Separator),
            (Command(Entry::Backtick, ..), Mark(b'`')) => Prose,
            (_, Mark(b'`')) => Due(Entry::Backtick),
            (Prose | Dollar | Command(..), _) if gap == Gap::Line => {
                Self::default().next(Gap::None, kind)
            }
            (Due(_), Mark(b'(' | b'{' | b'!' | b'/' | b'.' | b'"' | b'\'')) => self,
            (Due(_), Word(SystemDirectory)) if touches => self,
            (Due(entry), Word(class)) if class != English => {
                Command(entry, program(class), Place::Name)
            }
            (Command(entry, program, place), _) if let Some(place) = place.next(touches, kind) => {
                Command(entry, program, place)
            }
            (_, Mark(b'$')) => Dollar,
            (_, Mark(b'"' | b'\'')) => Due(Entry::Alone),
            (_, Word(class)) if program(class) != Program::Unknown => {
                Command(Entry::Alone, program(class), Place::Name)
            }
            _ => Prose,
        }
    }
}

impl Place {
    fn next(self, touches: bool, kind: Kind) -> Option<Self> {
        use Place::*;
        Some(match (self, kind) {
            (_, Mark(b')')) | (Name | Operand, Mark(b'(')) => return None,
            (Name, Mark(b'$' | b'<')) if touches => Rest,
            (Name, Mark(b'=' | b':')) if touches => return None,
            (Operand | Rest, Mark(b'/' | b'\\' | b'.')) if touches => Path,
            (Name, _) if touches => Name,
            (_, Mark(b'"' | b'\'')) => return None,
            _ if touches => self,
            (_, Mark(b'-')) => Flag,
            (_, Mark(b'/' | b'\\' | b'.' | b'~' | b'>' | b'<' | b'*' | b'%')) => Path,
            (_, Word(English)) => return None,
            (Name, Word(_) | Number) => Operand,
            (Flag | Path, Word(_) | Number) => Rest,
            _ => return None,
        })
    }
}
