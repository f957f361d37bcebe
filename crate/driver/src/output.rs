//! Writes a shader, after its passes, in the format that was asked for.

use shaderlens_base::Listing;
use shaderlens_passes::{Format, Level, Plan};
use shaderlens_print as print;

use crate::VulkanVersion;
use crate::compile::Driver;

impl Driver<'_> {
    pub(crate) fn write(&mut self, index: usize, format: Format, plan: &Plan) {
        // The reflection is the tree's, but passes that were asked for still run and can report errors.
        if format == Format::Reflection && plan.steps.iter().any(|step| step.pass.level() == Level::Ir) {
            self.optimized_module(index, plan);
        }
        let tree = &self.trees[index];
        let text = match format {
            Format::Reflection => {
                let json = serde_json::to_string_pretty(&shaderlens_interface::reflect(tree));
                Listing { text: json.unwrap_or_default() + "\n", map: Vec::new() }
            }
            Format::Glsl => print::glsl(tree, &self.sources, &print::Options { compact: plan.compact }),
            Format::Ast => print::tree(tree),
            Format::AstJson => print::tree_json(tree, &self.sources),
            _ => return self.write_spirv(index, format, plan),
        };
        self.shaders[index].text = Some(text);
    }

    fn write_spirv(&mut self, index: usize, format: Format, plan: &Plan) {
        let Some(mut module) = self.optimized_module(index, plan) else { return };
        if self.request.options.debug {
            module.add_debug_info(&self.sources);
        }
        let shader = &mut self.shaders[index];
        shader.vulkan = Some(VulkanVersion::of(module.version));
        shader.spirv = Some(module.to_words());
        shader.text = (format == Format::SpirvAsm).then(|| module.to_listing());
        shader.module = Some(module);
    }
}
