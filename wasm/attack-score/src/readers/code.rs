//! Follows a chain such as `a.b('c').d`, and remembers what it stands in and the worst name in it.

use super::Kind::{self, Mark, Number, Word};
use super::Reader;
use crate::lexicon::Class::{self, *};
use crate::tokens::Gap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Code {
    #[default]
    Prose,
    /// After the first mark of `{{`, `${`, `<%` and their like.
    Sigil,
    Angle,
    /// After a quote that may end a string of the application's.
    Quote,
    Chain(Context, Power, Place),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Context {
    Text,
    Template,
    /// After a quote and an operator.
    Escaped,
}

/// What the names in a chain can do.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Power {
    Unknown,
    Library,
    Browser,
    Execution,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// A name or a literal is due.
    Operand,
    Name,
    /// After an opening bracket or a comma.
    Argument,
    String,
    /// After a literal or a closing bracket.
    Value,
}

fn power(class: Class) -> Power {
    match class {
        CodeExecution | CodeGadget => Power::Execution,
        ScriptSink => Power::Browser,
        CodeLibrary | ScriptGlobal => Power::Library,
        _ => Power::Unknown,
    }
}

impl Reader for Code {
    fn next(self, gap: Gap, kind: Kind) -> Self {
        use Code::*;
        let touches = gap == Gap::None;
        let enter = |context| Chain(context, Power::Unknown, Place::Operand);
        match (self, kind) {
            (Sigil, Mark(b'{' | b'%')) | (Angle, Mark(b'%' | b'?' | b'#')) if touches => {
                enter(Context::Template)
            }
            (Quote, Mark(b')' | b']' | b'}')) => Quote,
            (Quote, Mark(b';' | b'-' | b'*' | b'|' | b'&' | b'^' | b'.')) => {
                enter(Context::Escaped)
            }
            (Chain(context, worst, place), _)
                if let Some(place) = place.next(context, touches, kind) =>
            {
                let worst = match kind {
                    Word(class) if power(class) > worst => power(class),
                    _ => worst,
                };
                Chain(context, worst, place)
            }
            (_, Mark(b'{' | b'$' | b'#' | b'%' | b'*')) => Sigil,
            (_, Mark(b'<')) => Angle,
            (_, Mark(b'"' | b'\'')) => Quote,
            (_, Word(class)) if power(class) != Power::Unknown => {
                Chain(Context::Text, power(class), Place::Name)
            }
            _ => Prose,
        }
    }
}

impl Place {
    fn next(self, context: Context, touches: bool, kind: Kind) -> Option<Self> {
        use Place::*;
        let is_enclosed = context != Context::Text;
        Some(match (self, kind) {
            (String, Mark(b'"' | b'\'' | b'`')) => Value,
            (_, Word(English)) if !touches => return None,
            (String, _) => String,
            (Operand | Argument, Mark(b'"' | b'\'')) => String,
            (Operand, Word(_)) if touches || is_enclosed => Name,
            (Argument, Word(_)) => Name,
            (Name, Word(_) | Number) if touches || context == Context::Template => Name,
            (Operand | Argument, Number) | (_, Mark(b')' | b']')) => Value,
            (Name | Value, Mark(b'.' | b'@' | b':')) if touches => Operand,
            (_, Mark(b'(' | b'[' | b',')) if touches || is_enclosed => Argument,
            (Operand | Argument, Mark(b'$' | b'#' | b'@' | b'/' | b'{')) => self,
            (_, Mark(b'*' | b'=' | b'|' | b'?' | b'-' | b'/' | b';')) if is_enclosed => Operand,
            _ => return None,
        })
    }
}
