//! What the back end makes of the fragment shaders in `cases/`. A case starts with `=== TITLE`, and its text follows
//! [`HEADER`]. That the results draw the right pixels is for the `tgsi` suite to say.

use shaderlens_base::Stage;
use shaderlens_driver::{
    Compilation, File, Format, Host, Level, Options, PASSES, Request, Shader, compile_with,
};
use shaderlens_tgsi::{Builder, Opcode, PHASES, Semantic};

const HEADER: &str = "#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec4 v;
layout(location = 1) in vec4 u;
layout(location = 2) in float x;
layout(location = 3) flat in int n;
layout(location = 0) out vec4 color;
";

fn compile_files(files: Vec<File>, options: Options) -> Compilation {
    let request = Request { files, options: Options { format: Some(Format::Tgsi), ..options } };
    compile_with(&request, Host { verify: true, ..Host::untimed() }).unwrap()
}

fn compile(text: &str, options: Options) -> Compilation {
    compile_files(vec![File::shader("case", format!("{HEADER}{text}"), Stage::Fragment)], options)
}

fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|case| case.split_once('\n').expect("a title"))
}

fn source_of(compilation: &Compilation, span: shaderlens_base::Span) -> &str {
    compilation.sources.locate(span).map_or("", |(file, range)| &compilation.sources[file].text[range])
}

fn step_of(shader: &Shader, name: &str) -> usize {
    shader.steps.iter().position(|step| step.kind.name() == name).expect(name)
}

#[test]
fn selection() {
    let report = |(title, text): (&str, &str)| {
        let compilation = compile(text, Options::default());
        assert_eq!(
            compilation.has_errors(),
            title.starts_with("refuses"),
            "{title}: {:?}",
            compilation.diagnostics
        );
        let errors = compilation
            .diagnostics
            .iter()
            .map(|it| format!("{} [{}]\n", it.message, source_of(&compilation, it.span)));
        let lines = compilation.shaders[0].text().unwrap_or_default().split_inclusive('\n');
        let code = lines.skip(1).filter(|line| !line.starts_with("DCL") || line.starts_with("DCL TEMP"));
        format!("=== {title}\n{text}---\n{}{}", String::from_iter(errors), String::from_iter(code))
    };
    insta::assert_snapshot!(cases(include_str!("cases/selection.txt")).map(report).collect::<String>());
}

#[test]
fn passes() {
    let all = include_str!("cases/passes.txt");
    let only_for_tgsi =
        PASSES.iter().filter(|pass| pass.level() == Level::Ir && pass.targets.formats().eq([Format::Tgsi]));
    assert!(only_for_tgsi.map(|pass| pass.name).eq(cases(all).map(|case| case.0)));
    let report = |(pass, text): (&str, &str)| {
        let alone =
            |text| compile(text, Options { pipeline: Some(vec![pass.to_owned()]), ..Options::default() });
        let plain = alone("void main() { color = v * x; }");
        assert!(
            !plain.shaders[0].steps[step_of(&plain.shaders[0], pass)].changed,
            "{pass} changes what is legal"
        );
        let skipped = compile(text, Options { skip: vec![pass.to_owned()], ..Options::default() });
        let complaint = &skipped.diagnostics.first().expect(pass).message;
        assert!(complaint.contains(pass), "{complaint}");
        let compilation = alone(text);
        assert_eq!(compilation.diagnostics, []);
        let shader = &compilation.shaders[0];
        format!(
            "=== {pass}\n{text}---\n{}",
            compilation.step_diff(shader, step_of(shader, pass)).unwrap().text
        )
    };
    insta::assert_snapshot!(cases(all).map(report).collect::<String>());
}

/// Each phase's listing, with its chart and the source of each line beside it.
#[test]
fn phases() {
    let text = "uniform vec4 table[8];\nvoid main() {\n    float sum = x * x;\n    \
                for (int i = 0; i < n; i++) sum += table[i].y * x;\n    color = v * sum;\n}\n";
    let compilation = compile(text, Options::default());
    let (shader, mut report) = (&compilation.shaders[0], String::new());
    for phase in &PHASES {
        let step = step_of(shader, phase.name);
        let (listing, chart) =
            (compilation.step_text(shader, step).unwrap(), shader.steps[step].chart().unwrap());
        assert_eq!(listing.text.lines().count(), chart.lines.len());
        report += &format!("=== {}\n", phase.name);
        let mut end = 0;
        for ((number, line), facts) in listing.text.lines().enumerate().zip(&chart.lines) {
            end += line.len() as u32 + 1;
            let source = listing
                .map
                .iter()
                .find(|piece| piece.end + 1 == end)
                .map_or("", |it| source_of(&compilation, it.source));
            if let Some(pattern) = facts.pattern {
                report += &format!("{number:2} {} {line:66} {pattern} [{source}]\n", facts.pressure);
            }
        }
        for range in &chart.ranges {
            let (first, last, name) = (range.first_line, range.last_line, &range.name);
            report +=
                &format!("TEMP[{}] {:04b} {first}..={last} `{name}`\n", range.register, range.components);
        }
        report.extend(shader.steps[step].remarks.iter().map(|remark| format!("{}\n", remark.message)));
    }
    assert_eq!(compilation.step_text(shader, shader.steps.len() - 1).unwrap().text, shader.text().unwrap());
    insta::assert_snapshot!(report);
}

#[test]
fn bindings() {
    let vertex = "#version 300 es
        in vec3 position; layout(location = 4) in mat2 turn; out vec2 unread, late, early;
        uniform float unused, scale; layout(row_major) uniform Camera { vec3 eye; mat4 view; };
        void main() { unread = late = early = turn[1]; gl_Position = view * vec4(position * scale, 1); }";
    let fragment = "#version 300 es
        precision highp float; in vec2 early, late; layout(location = 1) out vec4 color;
        struct Layer { sampler2D image; bool shows; }; uniform Layer layers[2];
        void main() { color = layers[1].shows ? texture(layers[1].image, early) : late.xyxy; }";
    let files = vec![File::shader("a", vertex, Stage::Vertex), File::shader("b", fragment, Stage::Fragment)];
    let mut compilation = compile_files(files, Options::default());
    let report = |shader: &Shader| {
        let json = serde_json::to_string(&shader.tgsi_bindings()).unwrap().replace("{\"name", "\n  {\"name");
        format!("{}{json}\n", shader.text().unwrap())
    };
    insta::assert_snapshot!(compilation.shaders.iter().map(report).collect::<String>());

    let shader = &mut compilation.shaders[0];
    assert!(shader.show_reflection());
    let shown: serde_json::Value = serde_json::from_str(shader.text().unwrap()).unwrap();
    assert_eq!((&shown["stage"], &shown["tgsi"]["inputs"][1]["slot"]), (&"vert".into(), &"IN[4]".into()));
}

/// GLSL never gives a call in a loop's header, nor `OpCopyMemory`.
#[test]
fn forms_that_only_spirv_has() {
    let text = include_str!("cases/header-call.spvasm");
    let compilation = compile_files(vec![File::new("a.spvasm", text)], Options::default());
    assert_eq!(compilation.diagnostics, []);
    insta::assert_snapshot!(compilation.shaders[0].text().unwrap());
}

#[test]
fn the_builder_refuses_misuse() {
    let fault = |build: &dyn Fn(&mut Builder)| {
        let mut builder = Builder::new(shaderlens_tgsi::Stage::Vertex);
        build(&mut builder);
        builder.finish().unwrap_err().message
    };
    let with = |opcode, source: fn(&mut Builder) -> shaderlens_tgsi::Source| {
        fault(&|builder| {
            let (source, output) = (source(builder), builder.output(Semantic::Position));
            builder.emit(opcode, output, &[source]);
        })
    };
    assert!(with(Opcode::Add, |builder| builder.attribute(0)).contains("number of sources"));
    assert!(with(Opcode::Tex, |builder| builder.attribute(0)).contains("`lookup`"));
    assert!(with(Opcode::Not, |builder| -builder.attribute(0)).contains("for floats"));
    assert!(with(Opcode::Mov, |builder| builder.constants(0, 2).offset(2)).contains("not declared"));
    assert!(
        with(Opcode::Mov, |builder| builder.output(Semantic::PointSize).source()).contains("reads an output")
    );
    assert!(with(Opcode::Mov, |builder| builder.attribute(32)).contains("32 attributes"));
    assert!(fault(&|builder| builder.control(Opcode::Break, &[])).contains("not in the construct"));
}
