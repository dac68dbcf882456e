use super::Normaliser;

/// Shows the end of a layer as `¦`, and a run of non-ASCII text as `¤`.
fn normalised(input: &str) -> String {
    let mut normaliser = Normaliser::<false>::default();
    let bytes = normaliser.normalise(input.as_bytes()).bytes().iter();
    let shown = bytes.map(|&byte| match byte {
        0 => '¦',
        0x80 => '¤',
        _ => byte.into(),
    });
    shown.collect()
}

fn check(cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        assert_eq!(normalised(input), *expected, "{input}");
    }
}

#[test]
fn folds_case_blanks_and_foreign_text() {
    check(&[
        ("", "¦"),
        ("A \t B+c", "a b c¦"),
        ("a \r\n b", "a\nb¦"),
        ("naïve 日本語", "na¤ve ¤¦"),
        ("a\0b\0", "ab¦"),
        ("NOOoooo???????? (((1))", "nooo??? (((1))¦"),
    ]);
}

#[test]
fn decodes_escapes_of_escapes_up_to_the_limit() {
    check(&[
        ("%3Cb%u003e", "<b>¦"),
        ("a%A0b voil%C3%A0", "a b voil¤¦"),
        ("%2525253c", "<¦"),
        ("%252525253c", "%3c¦"),
        ("&lt;&#60&#x00003C;,&LT&colon;", "<<<,<:¦"),
        (r"\x3c\u003c\u{00000000003c},\074\/", "<<<,</¦"),
        ("%26lt%3B", "<¦"),
        ("a%00b;%00", "ab;#¦"),
    ]);
}

#[test]
fn folds_what_an_origin_may_fold_to_ascii() {
    check(&[
        ("＜Ｂ＞﹤ⓑ﹥‹𝐛›", "<b><b><b>¦"),
        ("%EF%BC%87&#xff07;\\uFF07,%uff07ʼ’", "''','''¦"),
        ("ſcrıpt", "script¦"),
        ("a\u{200b}b\u{3000}c\u{a0}d", "ab c d¦"),
        ("..%c0%af..%e0%80%af", "../../¦"),
        ("％３ｃ", "<¦"),
        ("%bf%27 %c0%27 %ff%80 %e2%80", "¤' ¤' ¤ ¤¦"),
    ]);
}

#[test]
fn leaves_what_only_looks_like_an_escape() {
    for input in [
        "100% sure",
        "%4",
        "a&b",
        "?a=1&num=2&lt=3",
        "&#;",
        r"\u12",
        r"\1",
        "\\",
    ] {
        assert_eq!(normalised(input), format!("{input}¦"));
    }
}

#[test]
fn lifts_comments_out_and_keeps_their_text() {
    check(&[
        ("a/**/b", "a b¦"),
        ("a/*x*/b/*y*/", "a b ¦x\ny¦"),
        ("a/*!50000b*/c", "a b c¦"),
        ("a/*!*/c", "a c¦"),
        ("*/* a /*/", "* ¦ a /¦"),
        ("a /* open", "a /* open¦"),
    ]);
}

#[test]
fn appends_the_text_inside_base64_up_to_the_limit() {
    check(&[
        ("aGVsbG8gd29ybGQ=", "agvsbg8gd29ybgq=¦hello world¦"),
        ("/go/aGVsbG8gd29ybGQ", "/go/agvsbg8gd29ybgq¦hello world¦"),
        ("aGVsbG8gdw", "agvsbg8gdw¦hello w¦"),
        ("aGVsbG8gd", "agvsbg8gd¦"),
        ("internationalisation", "internationalisation¦"),
    ]);
    assert!(normalised("YUdWc2JHOGdkMjl5YkdRPQ==").ends_with("¦hello world¦"));
    assert!(!normalised("WVVkV2MySkhPR2RrTWpsNVlrZFJQUT09").contains("hello"));
}

#[test]
fn tracking_changes_nothing_and_stays_inside_the_input() {
    let pieces = [
        "%",
        "25",
        "3c",
        "&",
        "#",
        "x",
        "lt",
        ";",
        "\\",
        "u",
        "{",
        "}",
        "/*",
        "*/",
        "!",
        " ",
        "é",
        "＜",
        "%ff",
        "%c0",
        "\0",
        "aGVsbG8gd29y",
        "/",
        "0",
    ];
    let (mut plain, mut tracked) = (
        Normaliser::<false>::default(),
        Normaliser::<true>::default(),
    );
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let input: String = (0..random.usize(..24))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let text = tracked.normalise(input.as_bytes());
        assert_eq!(text.bytes(), plain.normalise(input.as_bytes()).bytes());
        assert!(text.source(0..text.bytes().len()).end <= input.len());
    }
}

#[test]
fn maps_normalised_bytes_back_to_their_source() {
    let input = "one %3Cb%3E two";
    let mut normaliser = Normaliser::<true>::default();
    let source = normaliser.normalise(input.as_bytes()).source(4..7);
    assert_eq!(&input[source], "%3Cb%3E");
}
