//! `share`, and links as FILE.

use shaderlens_share::{File, Link, Program, decode, encode};

use crate::{FRAGMENT, Folder, VERTEX};

fn link_of(files: &[(&str, &str)]) -> Link {
    let files = files.iter().map(|&(name, text)| File { name: name.into(), text: text.into(), role: None });
    Link { program: Program { files: files.collect(), ..Program::default() }, ..Link::default() }
}

fn url(link: &Link) -> String {
    format!("https://example.org/#{}", encode(link).unwrap())
}

#[test]
fn a_link_compiles_elsewhere_as_its_files_did() {
    let folder = Folder::new();
    folder.write("private/src/m.frag", "#include <tint.h>\nvoid main() { gl_FragColor = TINT * 2.0; }");
    folder.write("private/lib/tint.h", "#include \"../level.h\"\n#define TINT vec4(LEVEL)\n");
    folder.write("private/level.h", "#define LEVEL float(N)\n");
    let call = "private/src/m.frag -I private/lib -I unused -DN=3 --to glsl --passes fold-constants";
    let link = folder.run(&format!("share {call} --base-url https://example.org/lens/")).text();
    assert!(link.starts_with("https://example.org/lens/#1."));

    let Program { files, options } = decode(&link).unwrap().program;
    let names: Vec<_> = files.iter().map(|file| &file.name).collect();
    assert_eq!(names, ["src/m.frag", "lib/tint.h", "level.h"]);
    assert_eq!(options.include_dirs, ["lib"]);

    let (elsewhere, expected) = (Folder::new(), folder.run(&format!("compile {call}")).text());
    assert_eq!(elsewhere.run(&format!("compile {link}")).text(), expected);
    assert_eq!(elsewhere.pipe(&link, "compile -").text(), expected);
    assert_eq!(elsewhere.run(&format!("share {link} --base-url https://example.org/lens/")).text(), link);
    assert!(elsewhere.run(&format!("compile {link} -DN=4")).text().contains("vec4(8.0)"));
    elsewhere.run(&format!("check {link}")).text();
}

#[test]
fn an_absolute_include_is_packed_under_its_full_name() {
    let folder = Folder::new();
    let source =
        format!("#include \"{}\"\n", folder.write("main.h", "void main() {}").path("main.h").display());
    let link = folder.pipe(&source, "share - --stage vert").text();
    Folder::new().run(&format!("check {link}")).text();
}

#[test]
fn a_shader_with_errors_can_be_shared() {
    let shared = Folder::new().run("share wrong.frag");
    assert!(shared.status == 0 && shared.stderr.contains("`missing`"));
    Folder::new()
        .run(&format!("check {}", String::from_utf8(shared.stdout).unwrap()))
        .fails(1, "wrong.frag:1:");
}

#[test]
fn other_output_than_the_senders_is_pointed_out() {
    let folder = Folder::new();
    let mut link = decode(&folder.run("share a.frag --to glsl").text()).unwrap();
    link.hash = Some("0".repeat(16));
    assert!(folder.run(&format!("compile {}", url(&link))).stderr.contains("the output differs"));
    folder.run(&format!("compile {} --to spirv-asm", url(&link))).text();
}

#[test]
fn a_link_reads_no_local_file() {
    let folder = Folder::new();
    let absolute = folder.write("local.h", "private_words").path("local.h");
    for path in ["local.h", absolute.to_str().unwrap()] {
        let mut link = link_of(&[("m.frag", &format!("#include \"{path}\"\n"))]);
        link.program.options.include_dirs.push(".".into());
        folder
            .run(&format!("compile {} --to preprocessed -I .", url(&link)))
            .fails(1, "no file of that name");
        let shared = String::from_utf8(folder.run(&format!("share {}", url(&link))).stdout).unwrap();
        assert_eq!(decode(&shared).unwrap().program.files, link.program.files);
    }
}

#[test]
fn a_links_names_stay_inside_the_output_folder() {
    let folder = Folder::new();
    let absolute = folder.path("outside.frag");
    let link = link_of(&[(r"../..\up.vert", VERTEX), (absolute.to_str().unwrap(), FRAGMENT)]);
    folder.run(&format!("compile {} --to glsl -o deep/out", url(&link))).text();
    assert_eq!(folder.list("deep/out"), ["outside.frag.glsl", "up.vert.glsl"]);
    assert_eq!(folder.list("."), ["a.frag", "a.vert", "deep", "wrong.frag"]);
}

#[test]
fn a_link_that_cannot_be_opened_says_why() {
    let (folder, mut link) = (Folder::new(), link_of(&[("a.frag", FRAGMENT)]));
    let whole = url(&link);
    folder.run(&format!("check {}", &whole[..whole.len() - 20])).fails(1, "cut short");
    folder.run("check https://example.org/#7.abc").fails(1, "newer release");
    folder.run("check https://example.org/").fails(1, "not a shaderlens link");
    folder.run(&format!("check {whole} a.vert")).fails(2, "takes no other FILE");
    link.program.options.to = Some("dxil".into());
    folder.run(&format!("compile {}", url(&link))).fails(1, "no format `dxil`");
}

#[test]
fn the_command_line_that_the_page_shows_does_the_same() {
    let folder = Folder::new();
    let link = folder
        .run("share a.vert a.frag --to spirv-asm --target vulkan1.1 -g -DX=1 --skip fold-constants")
        .text();
    let line = decode(&link).unwrap().program.command_line().unwrap();
    let expected = folder.run(&format!("compile {link}")).text();
    assert_eq!(folder.run(line.strip_prefix("shaderlens").unwrap()).text(), expected);
}
