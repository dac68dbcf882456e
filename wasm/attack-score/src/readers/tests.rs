use super::*;
use crate::lexicon::Lexicon;
use crate::normalise::Normaliser;
use crate::tokens::tokens;

/// The state just before the end of `input`.
fn after<State: Reader>(input: &str) -> State {
    let (mut normaliser, lexicon, kinds) =
        (Normaliser::<false>::default(), Lexicon::default(), kinds());
    let text = normaliser.normalise(input.as_bytes()).bytes();
    let steps = tokens(text, &lexicon)
        .map_while(|token| Some((token.gap, kinds[usize::from(token.symbol)]?)));
    steps.fold(State::default(), |state, (gap, kind)| state.next(gap, kind))
}

#[test]
fn sql_stays_valid_after_a_quote_and_prose_does_not() {
    let cut_off = Sql::Valid {
        place: sql::Place::Comment,
        quoted: true,
        steps: 2,
    };
    assert_eq!(after::<Sql>("it's x' or 'a'='a' --"), cut_off);
    assert_eq!(after::<Sql>("the students' and the teachers"), Sql::Prose);
}

#[test]
fn html_tells_a_way_out_of_a_tag_from_the_end_of_one() {
    use html::{Attribute, Element, Place};
    assert_eq!(
        after::<Html>(r#"x"><iframe"#),
        Html::Tag(Element::Escaped, Place::Between)
    );
    assert_eq!(
        after::<Html>(r#"<p id="x"><iframe"#),
        Html::Tag(Element::Active, Place::Between)
    );
    let handler = Html::Tag(Element::Plain, Place::Equals(Attribute::Handler));
    assert_eq!(after::<Html>(r#"<a title="<img onerror="#), handler);
}

#[test]
fn a_shell_finds_the_command_after_a_separator() {
    use shell::{Entry, Place, Program};
    assert_eq!(
        after::<Shell>("x; /bin/ls -la"),
        Shell::Command(Entry::Separator, Program::Known, Place::Flag)
    );
    assert_eq!(after::<Shell>("dogs; cat people disagree"), Shell::Prose);
}

#[test]
fn a_chain_remembers_its_worst_name() {
    use code::{Context, Place, Power};
    assert_eq!(
        after::<Code>("{{ a.popen('b').read"),
        Code::Chain(Context::Template, Power::Execution, Place::Name)
    );
}

#[test]
fn a_path_counts_the_levels_that_it_climbs() {
    let (start, found) = (path::Start::Levels(2), path::Found::File);
    assert_eq!(
        after::<Path>("../../etc/passwd"),
        Path::Within {
            start,
            found,
            after_slash: false
        }
    );
}
