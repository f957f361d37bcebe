//! Writes a [`Program`] as the command that compiles it.

use shaderlens_driver::{RequestError, stage_of_name};

use crate::Program;

impl Program {
    /// The command, for a POSIX shell, that does the same once the files are saved under their names, and
    /// a recipe as `recipe.json`.
    pub fn command_line(&self) -> Result<String, RequestError> {
        let options = &self.options;
        let mut line =
            String::from(if options.to.is_some() { "shaderlens compile" } else { "shaderlens check" });
        let shaders = self.to_request()?.shaders();
        let mut stage = None;
        for &(index, resolved) in &shaders {
            let name = &self.files[index].name;
            let folder = if name.starts_with('-') { "./" } else { "" };
            push_word(&mut line, &format!("{folder}{name}"));
            stage = stage.or(resolved.filter(|&resolved| stage_of_name(name) != Some(resolved)));
        }
        let mut flag = |name: &str, value: Option<&str>| {
            value.into_iter().flat_map(|value| [name, value]).for_each(|word| push_word(&mut line, word));
        };
        flag("--stage", stage.map(|stage| stage.name()));
        flag("--from-version", options.from_version.as_deref());
        flag("--dialect", options.dialect.as_deref());
        options.entries.iter().for_each(|entry| flag("--entry", Some(entry)));
        options.defines.iter().for_each(|define| flag("-D", Some(define)));
        options.include_dirs.iter().for_each(|folder| flag("-I", Some(folder)));
        if let Some(format) = options.to.as_deref() {
            let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
            flag("--to", Some(format));
            flag("--glsl-version", options.glsl_version.as_deref());
            flag("--target", options.target.as_deref());
            options.constants.iter().for_each(|constant| flag("--constant", Some(constant)));
            flag("--recipe", options.recipe.as_ref().map(|_| "recipe.json"));
            flag("--preset", options.preset.as_deref());
            flag("--passes", list(&options.passes).as_deref());
            flag("--skip", list(&options.skip).as_deref());
            flag("--pipeline", options.pipeline.as_ref().map(|names| names.join(",")).as_deref());
            flag(
                "-o",
                (format == "spirv").then_some(if shaders.len().max(options.entries.len()) > 1 {
                    "out"
                } else {
                    "out.spv"
                }),
            );
            line += if options.optimize { " -O" } else { "" };
            line += if options.debug { " -g" } else { "" };
        }
        Ok(line)
    }
}

fn push_word(line: &mut String, word: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=,+".contains(&byte);
    line.push(' ');
    if !word.is_empty() && word.bytes().all(is_plain) {
        line.push_str(word);
    } else {
        line.extend(["'", &word.replace('\'', r"'\''"), "'"]);
    }
}

#[cfg(test)]
mod tests {
    use crate::{File, Options, Program};

    #[test]
    fn names_and_values_stay_data() {
        let file =
            |name: &str, role: &str| File { name: name.into(), role: Some(role.into()), ..File::default() };
        let files = vec![file("-a.vert", "vert"), file("it's $(b).glsl", "frag"), file("c.glsl", "include")];
        let (to, defines) = (Some("spirv".into()), vec!["F(x)=x".into()]);
        let program = Program { files, options: Options { to, defines, debug: true, ..Options::default() } };
        assert_eq!(
            program.command_line().unwrap(),
            r"shaderlens compile ./-a.vert 'it'\''s $(b).glsl' --stage frag -D 'F(x)=x' --to spirv -o out -g"
        );
    }
}
