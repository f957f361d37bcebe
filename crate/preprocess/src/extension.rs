//! `#extension`: its syntax, its place, and what to say of an extension that cannot be had.

use shaderlens_base::{Dialect, Extension, ExtensionName, Severity, Symbol, closest_name, limits};

use crate::directive::Line;
use crate::preprocessor::Preprocessor;
use crate::{Behavior, DirectiveKind, Punct, TokenKind};

const FOREIGN_STAGE_EXTENSIONS: [&str; 4] =
    ["GL_EXT_mesh_shader", "GL_NV_mesh_shader", "GL_EXT_ray_tracing", "GL_NV_ray_tracing"];

/// How the words start that only mesh, task and ray-tracing shaders use.
const FOREIGN_STAGE_WORDS: [&str; 13] = [
    "rayPayload",
    "hitAttribute",
    "callableData",
    "traceRay",
    "gl_Launch",
    "ignoreIntersection",
    "reportIntersection",
    "max_primitives",
    "taskPayloadShared",
    "taskNV",
    "gl_TaskCount",
    "EmitMeshTasks",
    "SetMeshOutputs",
];

const FOREIGN_STAGES: &str = "mesh, task and ray-tracing pipeline shaders are not supported";

impl Preprocessor<'_, '_> {
    pub fn extension(&mut self, line: Line<'_>) {
        let Some((name, behavior)) = self.extension_operands(line) else { return };
        let code_start = self.suspended.first().unwrap_or(&self.file).first_token;
        if self.tokens.len() > code_start {
            self.late_extensions.push((line.span, self.tokens.len()));
        }
        let extension = if &self.names[name] != "all" {
            let Some(extension) = self.available_extension(name, behavior, line) else { return };
            Some(extension)
        } else if matches!(behavior, Behavior::Require | Behavior::Enable) {
            self.diagnostics.error(line.place(2), "`#extension all` takes only `warn` or `disable`");
            return;
        } else {
            None
        };
        self.keep_directive(DirectiveKind::Extension { extension, name, behavior }, line.span);
    }

    fn extension_operands(&mut self, line: Line<'_>) -> Option<(Symbol, Behavior)> {
        let behavior = line.name(2).and_then(|word| Behavior::from_name(&self.names[word]));
        let (index, expected) = match (line.name(0), line.has(1, Punct::Colon), behavior) {
            (None, _, _) => (0, "the name of an extension"),
            (_, false, _) => (1, "`:` after the name of the extension"),
            (_, _, None) => (2, "`require`, `enable`, `warn` or `disable`"),
            (Some(name), true, Some(behavior)) => {
                self.expect_end(line, 3);
                return Some((name, behavior));
            }
        };
        let error = self.diagnostics.error(line.place(index), format!("expected {expected}"));
        error.note("the form is `#extension NAME : enable`");
        None
    }

    /// The extension called `name`, if this shader can have it. If not, says why.
    fn available_extension(&mut self, name: Symbol, behavior: Behavior, line: Line<'_>) -> Option<Extension> {
        let severity = if behavior == Behavior::Require { Severity::Error } else { Severity::Warning };
        match Extension::from_name(&self.names[name]) {
            None => self.report_unknown(name, severity, line),
            Some((extension, row)) if !row.versions.contains(self.version) => {
                self.report_wrong_version(extension, row, severity, line);
            }
            Some((extension, row)) if !row.vulkan_only || behavior == Behavior::Disable => {
                return Some(extension);
            }
            Some((_, row)) if self.setup.dialect == Some(Dialect::Gl) => {
                let message = format!("the extension `{}` exists only in Vulkan's dialect", row.name);
                self.diagnostics.report(severity, line.place(0), message);
            }
            Some((extension, _)) => {
                self.dialect = Dialect::Vulkan;
                return Some(extension);
            }
        }
        self.stopped |= severity == Severity::Error;
        None
    }

    fn report_unknown(&mut self, name: Symbol, severity: Severity, line: Line<'_>) {
        let name = &self.names[name];
        let is_shown = self.diagnostics.as_slice().len() < limits::DIAGNOSTICS;
        let diagnostic = self.diagnostics.report(
            severity,
            line.place(0),
            format!("the extension `{name}` is not supported"),
        );
        if FOREIGN_STAGE_EXTENSIONS.contains(&name) {
            diagnostic.note(FOREIGN_STAGES);
            self.foreign_stage_extension.get_or_insert(line.span);
        } else if is_shown {
            // Another vendor's extension of a like name is no misspelling.
            let rows = Extension::ALL.iter().flat_map(|extension| extension.names());
            let known = &mut rows.map(|row| row.name).filter(|known| known.get(..6) == name.get(..6));
            if let Some(meant) = closest_name(name, known) {
                diagnostic.fix(format!("write `{meant}`"), line.place(0), meant);
            }
        }
    }

    fn report_wrong_version(
        &mut self,
        extension: Extension,
        row: &ExtensionName,
        severity: Severity,
        line: Line<'_>,
    ) {
        let message = format!("the extension `{}` does not exist in `#version {}`", row.name, self.version);
        let diagnostic = self.diagnostics.report(severity, line.place(0), message);
        let (first, last) = if self.version.is_es() { row.versions.es } else { row.versions.desktop };
        if let Some(other) = extension.name_in(self.version) {
            diagnostic.fix(format!("write `{other}`"), line.place(0), other);
        } else if first == 0 {
            diagnostic.note(if self.version.is_es() {
                "it is for desktop GLSL"
            } else {
                "it is for GLSL ES"
            });
        } else if self.version.number > last {
            diagnostic.note("what it adds is part of this version").fix("remove the line", line.span, "");
        } else {
            diagnostic.note(format!("it needs at least version {first}"));
        }
    }

    /// A shader may enable the extension of a stage that we lack, so long as it is not of that stage.
    pub fn check_foreign_stage(&mut self) {
        let Some(span) = self.foreign_stage_extension.filter(|_| !self.stopped) else { return };
        let is_foreign = |name: &str| FOREIGN_STAGE_WORDS.iter().any(|word| name.starts_with(word));
        if self
            .tokens
            .iter()
            .any(|token| matches!(token.kind, TokenKind::Name(name) if is_foreign(&self.names[name])))
        {
            self.diagnostics = Default::default();
            self.stop(span, FOREIGN_STAGES.to_owned());
        }
    }

    /// Every specification wants `#extension` before all code. WebGL 1, desktop drivers and Vulkan's compilers do
    /// not insist, except that no ES compiler takes one inside a function.
    pub fn check_extension_placement(&mut self) {
        let (mut counted, mut braces) = (0, 0);
        for &(span, token) in &self.late_extensions {
            for token in &self.tokens[counted..token] {
                braces += i32::from(token.kind == TokenKind::Punct(Punct::LeftBrace));
                braces -= i32::from(token.kind == TokenKind::Punct(Punct::RightBrace));
            }
            counted = token;
            if self.version.is_es()
                && self.dialect == Dialect::Gl
                && (braces > 0 || self.version.number >= 300)
            {
                self.diagnostics.error(span, "`#extension` must come before all code");
            } else {
                self.diagnostics
                    .warning(span, "`#extension` should come before all code; some drivers insist");
            }
        }
    }
}
