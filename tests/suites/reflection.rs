//! Our reflection must say what the module beside it says, since the module is what the drivers are fed from.

use std::collections::BTreeSet;

use shaderlens_driver::{Format, Reflection};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::interface::{Interface, RUNTIME_LENGTH};
use shaderlens_judges::{Stage, Suite, Verdict};

use crate::compiler;

/// One line for each location, binding and field.
type Facts = BTreeSet<String>;

fn field_fact(block: &str, name: &str, offset: usize, matrix_stride: usize, row_major: bool) -> String {
    format!("{block}.{name}: offset {offset}, matrix stride {matrix_stride}, row-major {row_major}")
}

fn of_module(interface: &Interface) -> Facts {
    let mut facts: Facts = interface
        .attributes
        .iter()
        .map(|input| format!("{}: location {}", input.name, input.location))
        .collect();
    for resource in &interface.resources {
        facts.insert(format!("{}: set {}, binding {}", resource.name, resource.set, resource.binding));
        let fields = resource.fields().iter();
        facts.extend(fields.map(|field| {
            field_fact(&resource.name, &field.name, field.offset, field.matrix_stride, field.row_major)
        }));
    }
    facts
}

fn of_reflection(reflection: &Reflection, stage: Stage) -> Facts {
    let inputs = reflection.inputs.iter().filter(|_| stage == Stage::Vertex);
    let mut facts: Facts =
        inputs.filter_map(|input| Some(format!("{}: location {}", input.name, input.location?))).collect();
    let Reflection { uniform_blocks, storage_blocks, push_constants, resources, .. } = reflection;
    for resource in [uniform_blocks, storage_blocks, push_constants, resources].into_iter().flatten() {
        facts.insert(format!(
            "{}: set {}, binding {}",
            resource.name,
            resource.set.unwrap_or(0),
            resource.binding.unwrap_or(0)
        ));
        if let Some(members) = resource.members {
            add_fields(reflection, &resource.name, members, ("", 0), &mut facts);
        }
    }
    facts
}

/// Adds the fields of the struct at position `members`, which has this path and offset in `block`.
fn add_fields(
    reflection: &Reflection,
    block: &str,
    members: u32,
    (path, base): (&str, u32),
    facts: &mut Facts,
) {
    for member in &reflection.structs[members as usize].members {
        let mut elements = vec![(format!("{path}{}", member.name), base + member.offset.expect("an offset"))];
        for (&length, stride) in member.array.iter().zip(&member.array_strides) {
            let indices = 0..if length == 0 { RUNTIME_LENGTH } else { length };
            let expand = |(name, offset): (String, u32)| {
                indices.clone().map(move |index| (format!("{name}[{index}]"), offset + index * stride))
            };
            elements = elements.into_iter().flat_map(expand).collect();
        }
        for (name, offset) in elements {
            let (stride, row_major) =
                (member.matrix_stride.unwrap_or(0) as usize, member.row_major == Some(true));
            match member.members {
                Some(inner) => add_fields(reflection, block, inner, (&format!("{name}."), offset), facts),
                None => _ = facts.insert(field_fact(block, &name, offset as usize, stride, row_major)),
            }
        }
    }
}

pub fn agrees_with_modules(case: &Case) -> Verdict {
    let compilation = compiler::build(&case.shaders, compiler::to(Format::Spirv))?;
    compilation.shaders.iter().zip(compiler::modules(&compilation)?).try_for_each(|(shader, module)| {
        let declared = of_module(&Interface::of(&module)?);
        let reflected =
            of_reflection(&shader.reflection().ok_or("there is no reflection")?, shader.language.stage);
        match declared.symmetric_difference(&reflected).next() {
            Some(fact) if declared.contains(fact) => Err(format!("only the module says this\n{fact}")),
            Some(fact) => Err(format!("only the reflection says this\n{fact}")),
            None => Ok(()),
        }
    })
}

#[test]
fn agrees_with_the_module() {
    let cases = [corpus::own("draw"), corpus::own("compute"), corpus::threejs()].into_iter().flatten();
    Suite::new(cases).run(agrees_with_modules);
}
