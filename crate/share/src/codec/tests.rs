use super::*;
use crate::{File, Options, Preview, PreviewTexture, PreviewValue, Program, SourceRange, View};

/// A link with every field that format 1 began with in use.
fn sample() -> Link {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let file = |name: &str, text: &str, role: Option<&str>| File {
        name: name.into(),
        text: text.into(),
        role: role.map(str::to_owned),
    };
    let files = vec![
        file("a.frag", "#include <tint.glsl>\r\nvoid main() { gl_FragColor = TINT; } // é😀\n", None),
        file("lib/tint.glsl", "#define TINT vec4(LEVEL)\n", Some("include")),
    ];
    let options = Options {
        to: Some("glsl".into()),
        glsl_version: Some("vulkan".into()),
        target: Some("vulkan1.1".into()),
        from_version: Some("100".into()),
        dialect: Some("gl".into()),
        defines: words("LEVEL=0.5"),
        include_dirs: words("lib"),
        debug: true,
        preset: Some("minified".into()),
        passes: words("fold-constants"),
        skip: words("prune-unused-functions"),
        pipeline: Some(words("fold-constants fold-constants")),
        ..Options::default()
    };
    let view = View {
        file: Some(1),
        step: Some("fold-constants".into()),
        repeat: 1,
        selection: Some(SourceRange { file: 1, from: 13, to: 24 }),
        output: Some("diff".into()),
        panel: Some("reflection".into()),
        ..View::default()
    };
    let (compiler, hash) = (Some("0.1.0".into()), Some("0123456789abcdef".into()));
    Link { program: Program { files, options }, view, compiler, hash, ..Link::default() }
}

/// Never change this text: links like it are in the world.
const FORMAT_1: &str = include_str!("format-1.txt");

#[test]
fn a_link_of_format_1_opens_whole() {
    assert_eq!(decode(FORMAT_1), Ok(sample()));
}

#[test]
fn a_link_opens_however_it_is_pasted() {
    let fragment = encode(&sample()).unwrap();
    let (head, tail) = fragment.split_at(70);
    for text in [
        fragment.clone(),
        format!("#{fragment}"),
        format!(" https://example.org/v1.2/?a=b#{fragment}\n"),
        format!("(https://example.org/#{fragment})."),
        format!("#{fragment}=="),
        format!("#{head}\r\n  {tail}"),
    ] {
        assert_eq!(decode(&text), Ok(sample()), "{text}");
    }
}

#[test]
fn every_cut_is_called_a_cut() {
    let fragment = encode(&sample()).unwrap();
    for length in "1.".len()..fragment.len() {
        assert_eq!(decode(&fragment[..length]), Err(LinkError::CutShort), "{length}");
    }
}

#[test]
fn no_changed_digit_opens_as_something_else() {
    let fragment = encode(&sample()).unwrap();
    for at in "1.".len()..fragment.len() {
        let mut changed = fragment.clone();
        changed.replace_range(at..=at, if &fragment[at..=at] == "Q" { "g" } else { "Q" });
        assert!(decode(&changed).ok().is_none_or(|link| link == sample()), "{at}");
    }
    assert_eq!(decode(&fragment.replacen("1.e", "1.f", 1)), Err(LinkError::Damaged));
}

#[test]
fn additions_are_refused_only_where_they_would_change_the_output() {
    let open = |options: &str, beside: &str| {
        let files = r#"[{"name": "a.frag", "text": ""}]"#;
        decode(&pack(
            format!(r#"{{"program": {{"files": {files}, "options": {{{options}}}}}{beside}}}"#).as_bytes(),
        ))
    };
    assert_eq!(open("", r#", "mood": "look", "view": {"zoom": 2}"#), open("", ""));
    assert!(open("", "").is_ok());
    assert_eq!(open(r#""teleport": true"#, ""), Err(LinkError::Newer));
    assert_eq!(open(r#""to": 3"#, ""), Err(LinkError::Damaged));
    assert_eq!(decode("#2.anything"), Err(LinkError::Newer));
}

#[test]
fn other_text_is_no_link() {
    for text in ["", "https://example.org/", "https://example.org/#install", "a.frag"] {
        assert_eq!(decode(text), Err(LinkError::NotALink), "{text}");
    }
    assert_eq!(decode(&pack(br#"{"program": {"files": [], "options": {}}}"#)), Err(LinkError::Damaged));
    assert!(is_link("https://example.org/") && is_link("#1.abc") && is_link("index.html#1.abc"));
    assert!(!is_link("1.frag") && !is_link("#notes.frag") && !is_link("take#1.frag"));
}

#[test]
fn size_is_limited_in_both_directions() {
    let spaces = vec![b' '; limits::LINK_BYTES + 1];
    let bomb = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&spaces, 1));
    assert_eq!(decode(&format!("#1.{bomb}")), Err(LinkError::TooLarge));
    let mut link = sample();
    link.program.files[0].text = String::from_utf8(spaces).unwrap();
    assert_eq!(encode(&link), Err(LinkError::TooLarge));
}

#[test]
fn a_previews_inputs_travel_under_their_fixed_names() {
    let json = r#"{"program":{"files":[{"name":"a.frag","text":""}],"options":{}},"preview":{"size":[64,32],
        "time":1.5,"mediump":true,"values":[{"name":"tint","numbers":[0.1,-2]}],
        "textures":[{"name":"map","png":"AAAA","nearest":true,"clamp":true}],"pixel":[3,4]}}"#;
    let texture = PreviewTexture { name: "map".into(), png: Some("AAAA".into()), nearest: true, clamp: true };
    let preview = Preview {
        size: Some([64, 32]),
        time: 1.5,
        mediump: true,
        values: vec![PreviewValue { name: "tint".into(), numbers: vec![0.1, -2.0] }],
        textures: vec![texture],
        pixel: Some([3, 4]),
    };
    let link = decode(&pack(json.as_bytes())).unwrap();
    assert_eq!(link.preview, preview);
    assert_eq!(decode(&encode(&link).unwrap()), Ok(link));
}

#[test]
fn numbers_that_json_lacks_are_left_out() {
    let values = vec![PreviewValue { name: "far".into(), numbers: vec![f64::INFINITY] }];
    let link = Link { preview: Preview { time: f64::NAN, values, ..Preview::default() }, ..sample() };
    assert_eq!(decode(&encode(&link).unwrap()), Ok(sample()));
}
