//! `mutate`, `replay`, and recipes in the other commands.

use crate::Folder;

const SHADER: &str = "#version 300 es
precision highp float;
uniform vec2 known;
out vec4 color;
float wave(float x) { return x < 3.0 ? x * 0.5 : 1.0; }
void main() {
    color = vec4(0.0, 0.0, known);
    for (int i = 0; i < 2; i++) color[i] = wave(gl_FragCoord[i]);
}
";

/// A folder with `m.frag`, its variant `m.spv` and the recipe `m.json`.
fn mutated() -> Folder {
    let folder = Folder::new();
    folder.write("m.frag", SHADER);
    folder.run("mutate m.frag --seed 3 --steps 80 --uniform known=0,1 -o m.spv --recipe m.json").bytes();
    folder
}

fn read_recipe(folder: &Folder, name: &str) -> serde_json::Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn replay_gives_what_mutate_gave() {
    let folder = mutated();
    let replayed = folder.run("replay m.frag m.json");
    assert_eq!(replayed.stderr, "applied 80 of 80 records, and skipped 0\n");
    assert_eq!(replayed.stdout, folder.read("m.spv"));
    assert_eq!(folder.run("compile m.frag --to spirv --recipe m.json").bytes(), folder.read("m.spv"));

    folder.run("mutate m.spv --seed 4 --steps 30 -o again.spv --recipe again.json").bytes();
    assert_eq!(folder.run("replay m.spv again.json").stdout, folder.read("again.spv"));
}

#[test]
fn the_extension_gives_the_format_and_a_recipe_can_be_printed() {
    let folder = Folder::new();
    assert_eq!(folder.run("mutate a.frag --steps 3 -o v.GLSL --recipe -").json()["format"], 1);
    assert!(folder.read("v.GLSL").starts_with(b"#version 300 es"));
}

#[test]
fn a_variant_draws_the_same_picture() {
    let folder = mutated();
    let picture = folder.run("run m.frag --size 6x6 --uniform known=0,1").bytes();
    assert_eq!(folder.run("run m.spv --size 6x6 --uniform known=0,1").bytes(), picture);
    assert_eq!(folder.run("run m.frag --size 6x6 --recipe m.json").bytes(), picture);
    assert_eq!(folder.run("compile m.frag --recipe m.json -O --to spirv --check -o o.spv").status, 0);
}

#[test]
fn records_that_no_longer_apply_are_counted() {
    let folder = mutated();
    let mut recipe = read_recipe(&folder, "m.json");
    let records = recipe["records"].as_array_mut().unwrap();
    records.push(serde_json::json!({"kind": "split-block", "before": 1_000_000}));
    folder.write("more.json", recipe.to_string());
    assert_eq!(folder.run("replay m.frag more.json").stderr, "applied 80 of 81 records, and skipped 1\n");
}

#[test]
fn a_recipe_is_for_one_source() {
    let folder = mutated();
    let before = folder.read("m.spv");
    folder.run("replay a.frag m.json -o m.spv").fails(1, "the recipe was made for another module");
    folder.run("replay m.frag a.frag -o m.spv").fails(1, "cannot use `a.frag`: this is not a recipe");
    folder.run("replay m.frag").fails(2, "RECIPE is missing");
    folder.run("replay m.frag m.json -o m.json").fails(2, "it is one of the inputs");
    assert_eq!(folder.read("m.spv"), before);
}

/// A recipe for another module under the hash of this source is what a later release would see.
#[test]
fn a_source_that_compiles_differently_takes_the_base_module() {
    let folder = mutated();
    folder.run("mutate a.frag --steps 20 -o a.spv --recipe a.json").bytes();
    let mut recipe = read_recipe(&folder, "a.json");
    recipe["source"] = read_recipe(&folder, "m.json")["source"].clone();
    let replayed = folder.write("old.json", recipe.to_string()).run("replay m.frag old.json");
    assert!(replayed.stderr.contains("the module that the recipe holds"), "{}", replayed.stderr);
    assert_eq!(replayed.stdout, folder.read("a.spv"));
}

#[test]
fn flags_are_checked() {
    let folder = mutated();
    folder.run("mutate m.frag --uniform unknown=1").fails(1, "the shader has no uniform `unknown`");
    folder.run("mutate m.frag --without add-dead-blok").fails(2, "did you mean `add-dead-block`?");
    folder.run("mutate m.frag --in-stage vert").fails(1, "the program has no vertex shader");
    folder.run("mutate wrong.frag -o w.spv --recipe w.json").fails(1, "missing");
    assert!(!folder.path("w.json").exists());
    assert!(folder.run("mutate --list").text().contains("add-local-variable\n"));
}

#[test]
fn one_stage_of_a_program_is_mutated() {
    let folder = Folder::new();
    folder.run("compile a.vert a.frag --to spirv -o plain").bytes();
    folder.run("mutate a.vert a.frag --in-stage vert -o made --recipe r.json").bytes();
    folder.run("replay a.vert a.frag r.json -o replayed");
    assert_eq!(folder.read("made/a.frag.spv"), folder.read("plain/a.frag.spv"));
    assert_ne!(folder.read("made/a.vert.spv"), folder.read("plain/a.vert.spv"));
    assert_eq!(folder.read("made/a.vert.spv"), folder.read("replayed/a.vert.spv"));
}

#[test]
fn a_link_carries_the_recipe_and_a_trace_shows_its_records() {
    let folder = mutated();
    folder.write("link", folder.run("share m.frag --recipe m.json").text());
    assert_eq!(folder.run("replay link").stdout, folder.read("m.spv"));
    let trace = folder.run("compile link --trace").stderr;
    let step = trace.split("== m.frag: ").find(|step| step.starts_with("add-dead-block (")).unwrap();
    assert!(step.contains("remark: m.frag:") && step.contains("\n+") && step.lines().count() < 40, "{step}");
}

#[test]
fn a_recipe_shrinks() {
    let folder = mutated();
    let kinds = |name| {
        let recipe = read_recipe(&folder, name);
        Vec::from_iter(recipe["records"].as_array().unwrap().iter().map(|record| record["kind"].to_string()))
    };
    let shrunk =
        folder.run("reduce m.frag --recipe m.json --to spirv-asm --output-contains %dead -o text.json");
    assert!(shrunk.stderr.starts_with("reduced 80 records to 1 with"), "{}", shrunk.stderr);
    if cfg!(unix) {
        let mut command =
            folder.command("reduce m.frag --recipe m.json --to spirv-asm -o command.json --test");
        assert!(command.arg("grep -q %dead {}").output().unwrap().status.success());
        assert_eq!(kinds("command.json"), kinds("text.json"));
    }
    folder.run("reduce m.frag --recipe m.json --error any --strip").fails(2, "cannot hide");
    folder.run("reduce m.frag --recipe m.json --error nothing").fails(1, "no message holds `nothing`");
}
