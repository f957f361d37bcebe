//! `run`.

use std::io::Cursor;

use serde_json::json;

use crate::Folder;

const HEAD: &str = "#version 300 es\nprecision highp float;\nout vec4 color;\n";

fn with_fragment(rest: &str) -> Folder {
    let folder = Folder::new();
    folder.write("b.frag", format!("{HEAD}{rest}\n"));
    folder
}

/// The pixels of a PNG file, from the top.
fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
fn row_zero_is_at_the_bottom_and_discarded_pixels_are_zero() {
    let folder = with_fragment(
        "uniform vec2 rest;\nvoid main() { color = vec4(floor(gl_FragCoord.xy), rest); if (color.xy == vec2(1)) discard; }",
    );
    folder.run("run b.frag --size 2x2 --uniform rest=0.2,0.4 -o out.png").bytes();
    assert_eq!(
        pixels(&folder.read("out.png")),
        [[0, 255, 51, 102], [0; 4], [0, 0, 51, 102], [255, 0, 51, 102]]
    );
}

#[test]
fn a_picture_comes_back_through_a_texture_and_threads_change_nothing() {
    let folder = with_fragment("void main() { color = vec4(gl_FragCoord.xy / 37.0, 0, 1); }");
    let picture = folder.run("run b.frag --size 11x37 --threads 1").bytes();
    let copy = "uniform sampler2D map;\nuniform vec2 resolution;\nvoid main() { color = texture(map, gl_FragCoord.xy / resolution); }";
    folder.write("in.png", &picture).write("copy.frag", format!("{HEAD}{copy}"));
    assert_eq!(folder.run("run copy.frag --size 11x37 --texture map=in.png --threads 3 -O").bytes(), picture);
    folder.run("run copy.frag --texture map=in.png -o in.png").fails(2, "one of the inputs");
    folder.run("run copy.frag --texture map=b.frag").fails(1, "cannot read `b.frag`");
    folder.run("run copy.frag --texture mop=in.png").fails(2, "did you mean `map`?");
}

#[test]
fn buffers_are_json() {
    let shader = "#version 450\nlayout(local_size_x = 2) in;\nuniform float scale = 0.1;\n\
        buffer Data { uint total; vec2 pairs[]; } data;\nvoid main() { atomicAdd(data.total, 1u); data.pairs[gl_GlobalInvocationID.x] *= scale; }";
    let line = "run - --stage comp --groups 2 --length 4 --uniform pairs=1,2,3,4";
    let expected = json!({ "buffers": { "Data": { "total": 4, "pairs": [[0.1, 0.2], [0.3, 0.4], [0.0, 0.0], [0.0, 0.0]] } } });
    for flags in ["", " -O"] {
        assert_eq!(Folder::new().pipe(shader, &format!("{line}{flags}")).json(), expected);
    }
    Folder::new().pipe(shader, &format!("{line},5")).fails(2, "is given 5 numbers");
    Folder::new().pipe(shader, &format!("{line} --length 1")).fails(2, "`--length`");
    let inputs = Folder::new().pipe(shader, "run - --stage comp --inputs").json();
    assert_eq!(inputs[0], json!({ "name": "scale", "role": "uniform", "type": "float", "value": 0.1 }));
}

#[test]
fn faults_are_shown_where_they_are() {
    let folder = with_fragment(
        "uniform int at;\nfloat table[2];\nvoid main() {\n  while (at < 0) {}\n  color = vec4(table[at]);\n}",
    );
    let outcome = folder.run("run b.frag --size 1x1 --uniform at=2 --json");
    assert!(outcome.stderr.contains("b.frag:8:16: warning: the index is out of range"), "{}", outcome.stderr);
    assert!(outcome.status == 0 && outcome.stdout.ends_with(b"[[null,null,null,null]]}}\n"));
    folder
        .run("run b.frag --uniform at=-1 --budget 1000 -o out.png")
        .fails(1, "b.frag:7:3: error: this loop has not ended");
    assert!(!folder.path("out.png").exists());
    folder.run("run b.frag --size 0x4").fails(2, "--size");
    folder.run("run b.frag --uniform at=one").fails(2, "`one` is not a number");
}

#[test]
fn a_watch_lists_values() {
    let folder = with_fragment("void main() { color = gl_FragCoord.xyxy * 2.0; }");
    let text = folder.run("run b.frag --watch 9,20").text();
    assert!(text.contains("b.frag:4: gl_FragCoord.xyxy * 2.0 is [19.0,41.0,19.0,41.0]"), "{text}");
}

/// A day's seconds overflow 16 bits, once nothing says that they are `highp`.
#[test]
fn the_precision_example_goes_wrong_on_a_phone_without_its_pass() {
    let folder = Folder::new();
    folder.write("precision.frag", include_str!("../../../../public/examples/precision.frag"));
    let line = "run precision.frag --size 1x1 --to glsl --glsl-version 300es --passes fold-constants";
    let pixel = |flags: &str| pixels(&folder.run(&format!("{line} {flags}")).stdout)[0];
    let distance =
        |flags: &str| pixel(flags).into_iter().zip(pixel("")).map(|(a, b)| a.abs_diff(b)).max().unwrap();
    assert_eq!(distance("--skip record-constant-precision"), 0);
    assert!(distance("--mediump") <= 1);
    assert!(distance("--mediump --skip record-constant-precision") > 50);
}

#[test]
fn uniforms_keep_their_names_when_a_block_is_repacked_for_wgsl() {
    let folder = with_fragment("uniform float a[2];\nvoid main() { color = vec4(a[0], a[1], 0, 1); }");
    let picture = folder.run("run b.frag --to wgsl --size 1x1 --uniform a=1,0.2").bytes();
    assert_eq!(pixels(&picture), [[255, 51, 0, 255]]);
}
