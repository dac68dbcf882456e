//! How long a text stays valid SQL, from any quote that might end a string, or from a number.

use super::Kind::{self, Mark, Number, Word};
use super::Reader;
use crate::lexicon::Class::*;
use crate::tokens::Gap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sql {
    #[default]
    Start,
    Prose,
    Valid {
        place: Place,
        /// It began by closing a string.
        quoted: bool,
        /// The operators, keywords and calls so far.
        steps: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// An operand is due.
    Operand,
    /// An operator is due.
    Value,
    /// After a word that may be a column or a function.
    Name,
    /// After a word where an operator was due. SQL allows one: an alias, or a rare keyword.
    Alias,
    String,
    /// After a semicolon, or among the words of a statement.
    Statement,
    /// After `-` or `/`, which may open a comment.
    Dash,
    Comment,
}

const MOST_STEPS: u8 = 2;

impl Reader for Sql {
    fn next(self, gap: Gap, kind: Kind) -> Self {
        let begin = |place, quoted| Self::Valid {
            place,
            quoted,
            steps: 0,
        };
        if let Self::Valid {
            place,
            quoted,
            steps,
        } = self
            && let Some((place, is_step)) = place.next(gap, kind)
        {
            let steps = MOST_STEPS.min(steps + u8::from(is_step));
            return Self::Valid {
                place,
                quoted,
                steps,
            };
        }
        match kind {
            Mark(b'\'' | b'"') => begin(Place::Value, true),
            Number => begin(Place::Value, false),
            Word(SqlSelect | SqlUnion) => begin(Place::Operand, false),
            Word(SqlDelay | SqlProbe) => begin(Place::Name, false),
            Word(SqlLogic) | Mark(b'(') if self == Self::Start => begin(Place::Operand, false),
            Word(SqlStatement | CodeExecution) if self == Self::Start => {
                begin(Place::Statement, false)
            }
            _ => Self::Prose,
        }
    }
}

impl Place {
    /// The next place and whether it took a step to get there, or `None` on a syntax error.
    fn next(self, gap: Gap, kind: Kind) -> Option<(Self, bool)> {
        use Place::*;
        let touches = gap == Gap::None;
        let is_due = matches!(self, Operand | Dash);
        Some(match (self, kind) {
            (Comment, Mark(b'-')) => (Comment, false),
            (Comment, _) => return None,
            (String, Mark(b'\'' | b'"')) => (Value, false),
            // Long strings are rare in an injection, and would swallow the quote that starts one.
            (String, Word(English) | Kind::Foreign) if !touches => return None,
            (String, _) => (String, false),

            (Dash, Mark(b'-' | b'*')) if touches => (Comment, false),
            (_, Mark(b'#')) if !is_due => (Comment, false),
            (_, Mark(b'-' | b'/')) => (Dash, false),
            (_, Mark(b';')) if !is_due => (Statement, false),
            (_, Mark(b'\'' | b'"')) if self != Value || !touches => (String, false),
            (Name | Alias, Mark(b'(')) => (Operand, touches),
            (_, Mark(b')' | b']')) => (Value, false),
            (Operand, Mark(b'*')) => (Value, false),
            (_, Mark(b'=' | b'<' | b'>' | b'!')) => (Operand, !is_due),
            (Operand | Dash, Mark(b',' | b'%' | b'^')) => return None,
            (
                _,
                Mark(b'(' | b',' | b'.' | b'*' | b'%' | b'^' | b'~' | b'@' | b':' | b'|' | b'&'),
            ) => (Operand, false),
            (Operand, Mark(b'$' | b'[' | b'`')) => (Operand, false),
            (Name, Mark(b'$' | b'`')) if touches => (Name, false),

            (Statement, Word(SqlStatement | CodeExecution | SqlDelay)) => (Statement, true),
            (_, Word(SqlSelect)) => (Operand, true),
            (_, Word(SqlLogic | SqlComparison | SqlUnion | SqlSource | SqlClause)) => {
                (Operand, !is_due)
            }
            (Name, Number | Word(_)) if touches => (Name, false),
            (_, Number | Word(Literal)) => (Value, false),
            (_, Word(SqlDelay | SqlProbe)) => (Name, true),
            (Statement, Word(_)) => (Name, false),
            (Operand | Dash, Word(English)) => return None,
            (Operand | Dash, Word(_)) => (Name, false),
            (Value | Name, Word(_)) if !touches => (Alias, false),
            _ => return None,
        })
    }
}
