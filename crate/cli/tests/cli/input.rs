//! Files, stages, macros and includes.

use crate::{FRAGMENT, Folder, VERTEX};

#[test]
fn the_stage_comes_from_the_extension_then_the_flag_then_the_source() {
    let folder = Folder::new();
    for (name, text, flags, stage) in [
        ("A.FRAG", "void main() {}", "", "frag"),
        ("b.vs", "void main() {}", "", "vert"),
        ("c.v2.Vert.glsl", "void main() {}", "", "vert"),
        ("d.glsl", "void main() {}", "--stage vertex", "vert"),
        ("vert.glsl", "void main() { gl_FragColor = vec4(1.0); }", "", "frag"),
        ("e", VERTEX, "", "vert"),
    ] {
        let outcome = folder.write(name, text).run(&format!("compile {name} --to reflection {flags}"));
        assert_eq!(outcome.json()["stage"], stage, "{name}");
    }
    let overruled = folder.run("check a.frag --stage vert");
    assert_eq!(overruled.status, 0);
    assert!(overruled.stderr.contains("`--stage vert` has no effect"));
}

#[test]
fn other_languages_and_stages_get_one_plain_error() {
    let folder = Folder::new();
    folder.write("a.mesh", FRAGMENT).run("check a.mesh").fails(1, "mesh and task shaders are not supported");
    folder
        .write("a.spv", [3, 2, 0x23, 7])
        .run("check a.spv")
        .fails(1, "a.spv: at byte 4: the module is cut off");
}

#[test]
fn macros_and_the_default_version_come_from_flags() {
    let text = Folder::new()
        .pipe("A B __VERSION__", "compile - --stage frag --to preprocessed -DA=7 -D B=x --from-version 120");
    assert!(text.text().contains("7 x 120"));
}

#[test]
fn includes_are_found_beside_the_file_and_then_in_folders() {
    let folder = Folder::new();
    folder.write("src/m.frag", "#include \"one.h\"\n#include <one.h>\n#include \"deep/two.h\"\n");
    folder.write("src/one.h", "beside\n").write("lib/one.h", "in_folder\n");
    folder.write("lib/deep/two.h", "#include \"../three.h\"\n").write("lib/three.h", "above\n");
    let text = folder.run("compile src/m.frag --to preprocessed -I lib").text();
    let words: Vec<_> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert_eq!(words, ["beside", "in_folder", "above"]);
    folder.run("check src/m.frag").fails(1, "src/m.frag:2:10: error: cannot include `one.h`");
}

#[test]
fn several_files_are_linked_unless_asked_not_to_be() {
    let folder = Folder::new();
    folder.write(
        "b.vert",
        "#version 300 es\nout vec3 uv;\nvoid main() { uv = vec3(1.0); gl_Position = vec4(1.0); }",
    );
    folder.write("library.frag", "void f() {}");
    folder.run("check a.frag a.vert").text();
    folder.run("check a.frag b.vert").fails(1, "`uv`");
    folder.run("check library.frag").fails(1, "`main`");
    folder.run("check --no-link a.frag b.vert library.frag").text();
    folder.run("compile a.frag --to spirv -o a.spv").text();
    folder.run("check --no-link a.frag a.spv").text();
    folder.run("check --no-link wrong.frag a.spv").fails(1, "`missing`");
}

#[test]
fn a_wrong_call_has_status_2() {
    let folder = Folder::new();
    folder.run("check missing.frag").fails(2, "cannot read `missing.frag`");
    folder.run("check .").fails(2, "cannot read `.`");
    folder.run("check a.frag a.frag").fails(2, "two files are called `a.frag`");
    folder.run("check a.frag --from-version 123").fails(2, "no GLSL version `123`");
    folder.run("compile a.frag").fails(2, "`--to FORMAT` is missing");
    folder.run("compile a.frag --to spriv").fails(2, "spirv");
    folder.run("").fails(2, "Usage");
}
