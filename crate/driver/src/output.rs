//! Writes a shader, after its passes, in the format that was asked for.

use shaderlens_base::{Listing, Span};
use shaderlens_foreign::Language;
use shaderlens_passes::{Format, Level, Plan};
use shaderlens_print as print;

use crate::VulkanVersion;
use crate::compile::Driver;

impl Driver<'_> {
    /// The level that `format` is written from.
    pub(crate) fn level_of(&self, format: Format) -> Level {
        match format {
            // Passes on the IR leave the interface as it is, so the tree that was lowered will do.
            Format::Reflection if !self.trees.is_empty() => self.level,
            Format::Glsl | Format::Ast | Format::AstJson | Format::Reflection => Level::Ast,
            _ => Level::Ir,
        }
    }

    pub(crate) fn write<const WHOLE: bool>(&mut self, index: usize, format: Format, plan: &Plan) {
        let tree = || &self.trees[index];
        let text = match format {
            Format::Reflection if WHOLE => {
                let json = serde_json::to_string_pretty(&shaderlens_interface::reflect(tree()));
                Listing { text: json.unwrap_or_default() + "\n", map: Vec::new() }
            }
            Format::Glsl if WHOLE => {
                self.shaders[index].is_printed = true;
                print::glsl(&self.trees[index], &self.sources, &print::Options { compact: plan.compact })
            }
            Format::Ast if WHOLE => print::tree(tree()),
            Format::AstJson if WHOLE => print::tree_json(tree(), &self.sources),
            Format::Wgsl if WHOLE => return self.write_foreign(index, Language::Wgsl),
            Format::Msl if WHOLE => return self.write_foreign(index, Language::Msl),
            Format::Hlsl if WHOLE => return self.write_foreign(index, Language::Hlsl),
            Format::Tgsi if WHOLE => return self.write_tgsi(index),
            _ => return self.write_spirv(index, format),
        };
        self.shaders[index].text = Some(text);
    }

    fn write_spirv(&mut self, index: usize, format: Format) {
        let (shader, options) = (&mut self.shaders[index], &self.request.options);
        let Some(module) = &mut shader.module else { return };
        if let Some(target) = options.vulkan.filter(|target| target.spirv_version() < module.version) {
            let message =
                format!("this module is SPIR-V 1.{}, which {target} does not take", module.version.0);
            self.diagnostics.error(Span::NONE, message);
        }
        // A module that was read keeps the debug information that it came with.
        if options.debug && shader.source != crate::SourceLanguage::Spirv {
            module.add_debug_info(&self.sources);
        }
        shader.vulkan = Some(VulkanVersion::of(module.version));
        shader.spirv = Some(module.to_words());
        shader.text = (format == Format::SpirvAsm).then(|| module.to_listing());
    }
}
