//! Where a browser's tokenizer would be: in text, a tag, an attribute or a script. A quote in text
//! is read as the end of an attribute that the page had opened around the value.

use super::Kind::{self, Mark, Number, Word};
use super::Reader;
use crate::lexicon::Class::*;
use crate::tokens::Gap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Html {
    #[default]
    Text,
    /// After the `">` that ends the page's own tag.
    Exited,
    /// After `<`.
    Open {
        exited: bool,
    },
    /// In an end tag, a comment or a declaration.
    Markup,
    /// In a `script` element.
    Script,
    /// After the word `javascript`, and then after its colon.
    Scheme,
    ScriptUrl,
    Tag(Element, Place),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Plain,
    /// One that loads or runs something, such as `iframe`.
    Active,
    /// The page's own, or one that follows a way out of it.
    Escaped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Between,
    Name(Attribute),
    Equals(Attribute),
    Value(Attribute, Option<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    Handler,
    Address,
    Other,
}

impl Reader for Html {
    fn next(self, gap: Gap, kind: Kind) -> Self {
        use Html::*;
        let touches = gap == Gap::None;
        match (self, kind) {
            // Even inside a value, so that an unclosed quote cannot hide the tags after it.
            (_, Mark(b'<')) => Open {
                exited: self == Exited,
            },
            (Open { .. }, Mark(b'/' | b'!' | b'?')) if touches => Markup,
            (Open { .. }, Word(HtmlScript)) if touches => Script,
            (Open { exited }, Word(class)) if touches => {
                let element = match class {
                    _ if exited => Element::Escaped,
                    HtmlActive => Element::Active,
                    _ => Element::Plain,
                };
                Tag(element, Place::Between)
            }
            (Markup, Mark(b'>')) => Text,
            (Markup | Script | ScriptUrl, Word(English)) if !touches => Text,
            (Markup | Script, _) => self,
            (ScriptUrl, _) if touches => self,
            (Scheme, Mark(b':')) if touches => ScriptUrl,
            (Text | Tag(_, Place::Equals(_) | Place::Value(..)), Word(ScriptScheme))
                if self.may_start_url() =>
            {
                Scheme
            }
            (Tag(element, place), _) => place.next(element, touches, kind),
            (_, Mark(b'"' | b'\'')) => Tag(Element::Escaped, Place::Between),
            _ => Text,
        }
    }
}

impl Html {
    /// In a quoted value the tag is worth more than the scheme, which the other streams see.
    fn may_start_url(self) -> bool {
        !matches!(self, Self::Tag(_, Place::Value(_, Some(_))))
    }
}

impl Place {
    fn next(self, element: Element, touches: bool, kind: Kind) -> Html {
        use Place::*;
        let is_escaped = element == Element::Escaped;
        let place = match (self, kind) {
            (Value(_, Some(quote)), Mark(mark)) if mark == quote => Between,
            (Value(_, Some(_)), _) => self,
            (_, Mark(b'>')) if is_escaped && self == Between => return Html::Exited,
            (_, Mark(b'>')) => return Html::Text,
            (Equals(attribute), Mark(quote @ (b'"' | b'\''))) => Value(attribute, Some(quote)),
            (Equals(attribute), _) => Value(attribute, None),
            (Value(_, None), Word(HtmlHandler)) => Name(Attribute::Handler),
            (Value(_, None), _) if touches => self,
            (Name(attribute), Mark(b'=')) => Equals(attribute),
            (_, Word(HtmlHandler)) => Name(Attribute::Handler),
            (_, Word(English)) if !touches => return Html::Text,
            (_, Mark(b'"' | b'\'' | b'/')) => Between,
            (Name(_), _) if is_escaped && !touches => return Html::Text,
            (_, Word(HtmlAttribute)) if !touches => Name(Attribute::Address),
            (_, Word(_)) => Name(Attribute::Other),
            (Name(_), Number | Mark(b'-' | b':')) => self,
            _ if is_escaped => return Html::Text,
            _ => Between,
        };
        Html::Tag(element, place)
    }
}
