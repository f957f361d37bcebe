//! Where output goes, and what a failure leaves behind.

use crate::{FRAGMENT, Folder};

#[test]
fn each_format_has_its_name_in_a_folder() {
    let folder = Folder::new();
    for (format, extension) in [
        ("spirv", "spv"),
        ("spirv-asm", "spvasm"),
        ("glsl", "glsl"),
        ("preprocessed", "i"),
        ("ast", "ast"),
        ("ast-json", "ast.json"),
        ("reflection", "json"),
    ] {
        assert_eq!(folder.run(&format!("compile a.frag a.vert --to {format} -o out/{format}")).text(), "");
        assert_eq!(
            folder.list(&format!("out/{format}")),
            [format!("a.frag.{extension}"), format!("a.vert.{extension}")]
        );
    }
    assert!(folder.read("out/spirv/a.vert.spv").starts_with(&0x0723_0203_u32.to_le_bytes()));
    folder.run("compile a.frag --to glsl -o lone/").text();
    assert_eq!(folder.list("lone"), ["a.frag.glsl"]);
}

#[test]
fn several_outputs_share_standard_output_in_their_own_syntax() {
    let folder = Folder::new();
    let reflection = folder.run("compile a.frag a.vert --to reflection").json();
    assert_eq!(reflection["a.vert"]["outputs"][0]["location"], 0);
    assert_eq!(reflection["a.frag"]["inputs"][0]["location"], 0);
    let glsl = folder.run("compile a.frag a.vert --to glsl").text();
    assert!(glsl.starts_with("// a.vert\n#version 300 es") && glsl.contains("\n// a.frag\n#version 300 es"));
    folder.run("compile a.frag a.vert --to spirv").fails(2, "name a folder");
}

#[test]
fn flags_reach_the_module() {
    let folder = Folder::new();
    let plain = folder.run("compile a.frag --to spirv-asm").text();
    assert!(plain.contains("Version: 1.0") && !plain.contains("OpLine"));
    let flagged = folder.run("compile a.frag --to spirv-asm --target vulkan1.2 -g").text();
    assert!(flagged.contains("Version: 1.5") && flagged.contains("OpLine"));
    assert!(folder.run("compile a.frag --to glsl -g").stderr.contains("`-g` has no effect"));
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    folder.write("out/old.spv", "old").write("out/a.vert.spv", "old").write("out/a.frag.spv/obstacle", "");
    folder.run("compile wrong.frag --to spirv -o out/old.spv").fails(1, "`missing`");
    folder.run("compile wrong.frag --to spirv -o out/new.spv").fails(1, "`missing`");
    folder.run("compile a.vert a.frag --to spirv -o out").fails(2, "cannot write");
    folder.run("compile a.vert a.frag --to spirv -o out/old.spv").fails(2, "names a folder");
    folder.run("compile a.frag --to glsl -o ./a.frag").fails(2, "one of the inputs");
    folder.run("compile a.frag --to glsl -o nowhere/a.glsl").fails(2, "cannot write");
    assert_eq!(folder.list("out"), ["a.frag.spv", "a.vert.spv", "old.spv"]);
    assert_eq!([folder.read("out/old.spv"), folder.read("out/a.vert.spv")], [b"old"; 2]);
    assert_eq!(folder.read("a.frag"), FRAGMENT.as_bytes());
}

#[test]
fn an_old_file_is_replaced_and_nothing_is_left_beside_it() {
    let folder = Folder::new();
    folder.write("out/a.frag.glsl", "old").run("compile a.vert a.frag --to glsl -o out").text();
    assert_eq!(folder.list("out"), ["a.frag.glsl", "a.vert.glsl"]);
    assert!(folder.read("out/a.frag.glsl").starts_with(b"#version 300 es"));
}

#[test]
fn no_command_replaces_what_it_read() {
    let folder = Folder::new();
    folder.write("link", folder.run("share a.frag").text());
    folder.run("mutate a.frag --steps 2 -o a.spv --recipe a.json").bytes();
    for (line, input) in [
        ("compile link", "link"),
        ("run link --size 1x1", "link"),
        ("mutate link --steps 1", "link"),
        ("reduce link --output-contains OpStore", "link"),
        ("compile a.spv --to spirv", "a.spv"),
        ("run a.frag --size 1x1 --recipe a.json", "a.json"),
        ("reduce a.frag --recipe a.json --to spirv --output-contains OpStore", "a.json"),
    ] {
        let before = folder.read(input);
        folder.run(&format!("{line} -o ./{input}")).fails(2, "one of the inputs");
        assert_eq!(folder.read(input), before, "{line}");
    }
    folder.run("mutate a.frag --steps 1 -o new --recipe ./new").fails(2, "two outputs have that name");
    folder.run("mutate a.frag --steps 1 --recipe -").fails(2, "two outputs have that name");
}

/// Other systems take only names that are text.
#[cfg(target_os = "linux")]
#[test]
fn an_input_is_known_under_a_name_that_is_no_text() {
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9.frag");
    let folder = Folder::new();
    std::fs::write(folder.path("").join(name), FRAGMENT).unwrap();
    let output = folder.command("compile --to spirv -o").args([name, name]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn a_log_behind_a_descriptor_keeps_what_it_had() {
    let folder = Folder::new();
    let log = std::fs::File::options().append(true).open(folder.write("log", "earlier\n").path("log"));
    assert!(
        folder
            .command("compile a.frag --to glsl -o /dev/stderr")
            .stderr(log.unwrap())
            .status()
            .unwrap()
            .success()
    );
    assert!(folder.read("log").starts_with(b"earlier\n#version 300 es"));
}

#[cfg(unix)]
#[test]
fn devices_and_symbolic_links_are_written_through() {
    let folder = Folder::new();
    let expected = folder.run("compile a.frag --to glsl").bytes();
    assert_eq!(folder.run("compile a.frag --to glsl -o /dev/stdout").bytes(), expected);
    assert_eq!(folder.run("compile a.frag --to glsl -o /dev/fd/1").bytes(), expected);
    assert_eq!(folder.run("compile a.frag a.vert --to spirv -o /dev/null").text(), "");
    std::os::unix::fs::symlink("real", folder.write("real", "old").path("alias")).unwrap();
    folder.run("compile a.frag --to glsl -o alias").text();
    assert!(folder.path("alias").is_symlink());
    assert_eq!(folder.read("real"), expected);
    std::fs::remove_file(folder.path("real")).unwrap();
    folder.run("compile a.frag --to glsl -o alias").text();
    assert_eq!(folder.read("real"), expected);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    for (line, status) in [("compile a.frag --to glsl --trace", 0), ("passes", 0), ("check wrong.frag", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(line);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
}
