//! What the page is given, short of crossing to JavaScript.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use shaderlens_check::Checker;
use shaderlens_driver::{File, Format, Options, Request, compile};
use shaderlens_share::{Preview, PreviewTexture, PreviewValue};

use crate::compiled::Compiled;
use crate::picture::Drawing;
use crate::scene::Setup;
use crate::texture::Pictures;
use crate::types::{Picture, Refusal};
use crate::{inspect, marks, texture, webgl};

const HEAD: &str = "#version 300 es\nprecision highp float;\nout vec4 color;\n";

fn request(files: &[(&str, &str)], options: Options) -> Request {
    let file = |&(name, text): &(&str, &str)| File::new(name, text);
    Request { files: files.iter().map(file).collect(), options }
}

fn optimised(text: &str) -> Compiled {
    let options = Options { format: Some(Format::Spirv), optimize: true, ..Options::default() };
    Compiled::new(request(&[("a.frag", text)], options)).unwrap()
}

fn setup(compiled: &Compiled, size: [u32; 2], preview: Preview) -> Result<Setup, Refusal> {
    Setup::new(compiled, &Preview { size: Some(size), ..preview }, &mut Pictures::default())
}

/// Draws after the last step, in the smallest slices.
fn draw(compiled: &Compiled, setup: &Setup) -> Picture {
    let mut drawing = Drawing::new(compiled, setup, compiled.step(None)).unwrap();
    std::iter::repeat_with(|| drawing.advance(compiled, &|| true).unwrap()).flatten().next().unwrap()
}

#[test]
fn values_and_time_reach_the_scene_and_the_picture() {
    let body = "uniform vec2 tint; uniform float iTime; void main() { color = vec4(tint, iTime, gl_FragCoord.y > 20.0); }";
    let compiled = optimised(&format!("{HEAD}{body}"));
    let value = |name: &str, numbers: &[f64]| PreviewValue { name: name.into(), numbers: numbers.into() };
    let values = vec![value("tint", &[1.0, 0.2]), value("gone", &[1.0]), value("iTime", &[9.0, 9.0])];
    let setup = setup(&compiled, [3, 40], Preview { time: 0.4, values, ..Preview::default() }).unwrap();
    let tint = &setup.scene.uniforms[0];
    assert_eq!((tint.name.as_str(), tint.ty.as_str(), tint.values[0]), ("tint", "vec2", 1.0));
    assert!(setup.scene.uses_time && tint.defaults != tint.values);
    let rgba = draw(&compiled, &setup).rgba.0;
    assert_eq!(
        (rgba.len(), &rgba[..4], &rgba[476..]),
        (480, &[255, 51, 102, 0][..], &[255, 51, 102, 255][..])
    );
}

#[test]
fn a_png_is_a_texture_with_its_bottom_row_first() {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 2).write_header().unwrap().write_image_data(&[10, 200]).unwrap();
    let body = "uniform sampler2D map; void main() { color = texture(map, gl_FragCoord.xy / 2.0); }";
    let compiled = optimised(&format!("{HEAD}{body}"));
    let with = |file: &[u8]| {
        let png = Some(STANDARD.encode(file));
        let textures = vec![PreviewTexture { name: "map".into(), png, nearest: true, clamp: true }];
        setup(&compiled, [1, 2], Preview { textures, ..Preview::default() })
    };
    let setup = with(&file).unwrap();
    assert_eq!(draw(&compiled, &setup).rgba.0, [200, 200, 200, 255, 10, 10, 10, 255]);
    let data = texture::data(&setup.job, "map").unwrap();
    assert_eq!((data.filter, data.wrap, data.levels[0].size), ("nearest", "clamp", [1, 2, 1]));
    assert!(with(&file[..40]).err().unwrap().refusal.starts_with("the picture for `map` cannot be read"));
}

#[test]
fn undefined_behaviour_has_its_place_and_pixel() {
    let text = format!("{HEAD}uniform vec4 table[2]; void main() {{ color = table[int(gl_FragCoord.x)]; }}");
    let compiled = optimised(&text);
    let findings = draw(&compiled, &setup(&compiled, [3, 1], Preview::default()).unwrap()).findings;
    let range = findings[0].range.unwrap();
    assert!(text[range.from as usize..range.to as usize].starts_with("table["));
    assert_eq!(
        (findings[0].message.as_str(), findings[0].pixel),
        ("the index is out of range", Some([2, 0]))
    );
}

#[test]
fn a_pixel_shows_every_expression_and_instruction() {
    let body = "void main() { float x = gl_FragCoord.x, sum = 0.0;
        for (int i = 0; i < int(x) * 10; i++) sum += x + 1.0 + 2.0;
        color = vec4(sum); }";
    let text = format!("{HEAD}{body}");
    let compiled = optimised(&text);
    let (setup, step) = (setup(&compiled, [4, 20], Preview::default()).unwrap(), compiled.step(None));
    let seen = inspect::pixel(&compiled, &setup, [2, 17], step).unwrap();
    assert_eq!(seen.colour.as_deref(), Some("vec4(110.0, 110.0, 110.0, 110.0)"));
    let of = |source: &str| {
        let is_it =
            |range: shaderlens_share::SourceRange| &text[range.from as usize..range.to as usize] == source;
        let found = seen.expressions.iter().find(|observed| observed.range.is_some_and(is_it)).expect(source);
        (found.values[0].as_str(), found.count, found.last.as_deref())
    };
    assert_eq!(of("x"), ("2.5", 21, Some("2.5")));
    assert_eq!(of("x + 1.0"), ("3.5", 20, Some("3.5")));
    assert_eq!(of("sum += x + 1.0 + 2.0"), ("5.5", 20, Some("110.0")));
    let listing = compiled.compilation.step_text(&compiled.compilation.shaders[0], step).unwrap().text;
    let line = listing.lines().position(|line| line.contains("OpConvertFToS")).unwrap() as u32;
    assert_eq!(seen.instructions.iter().find(|observed| observed.line == Some(line)).unwrap().values[0], "2");
}

#[test]
fn webgl_gets_programs_that_link() {
    let modern =
        format!("{HEAD}in vec2 uv[2]; flat in int id; void main() {{ color = vec4(uv[0] + uv[1], id, 1); }}");
    let old = "varying mediump vec2 uv; void main() { gl_FragColor = uv.xyxy; }";
    let desktop = "#version 120\nvarying vec2 smooth; void main() { gl_FragColor = smooth.xyxy; }";
    for (text, is_kept) in [(modern.as_str(), true), (old, true), (desktop, false)] {
        let compiled = optimised(text);
        let scene = setup(&compiled, [4, 4], Preview::default()).unwrap().scene;
        for is_output in [false, true] {
            let program = webgl::program(&compiled, is_output).unwrap();
            assert_eq!(program.fragment == text, is_kept && !is_output);
            assert_eq!(program.note.is_none(), program.fragment == text);
            assert!(scene.attributes.iter().all(|attribute| program.vertex.contains(&attribute.name)));
            let files = [("a.vert", program.vertex.as_str()), ("a.frag", &program.fragment)];
            let linked = compile(&request(&files, Options::default())).unwrap();
            assert!(!linked.has_errors(), "{:?} in\n{}", linked.diagnostics, program.vertex);
        }
    }
}

#[test]
fn what_draws_nothing_is_refused_in_words() {
    let refusal = |text, size| setup(&optimised(text), size, Preview::default()).err().unwrap().refusal;
    assert_eq!(refusal("void main() { missing; }", [1, 1]), "the program has errors");
    assert_eq!(refusal("void main() {}", [0, 1]), "a preview has 1 to 2048 pixels a side");
}

#[test]
fn marks_come_slice_by_slice() {
    let compiled = optimised("void main() { gl_FragColor = vec4(1.0 + 1.0); }");
    let mut checker = Checker::new(&compiled.request.options);
    assert!(!marks::slice(&compiled, &mut checker, &|| true).is_done);
    let rest = marks::slice(&compiled, &mut checker, &|| false);
    assert!(rest.is_done && rest.marks.iter().any(|mark| mark.verdict == "same"));
}
