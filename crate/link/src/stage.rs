//! What one stage must have to be linked: `main`, the bodies of the functions it calls, and its layout.

use shaderlens_ast::{Ast, ExprKind, Layout, LayoutKey};
use shaderlens_base::{Arena, Diagnostics, Dialect, Severity, Span, Stage, closest_name, limits};

pub(crate) fn check(ast: &Ast, diagnostics: &mut Diagnostics) {
    check_main(ast, diagnostics);
    check_bodies(ast, diagnostics);
    check_layout(ast, diagnostics);
}

/// Where to report what is wrong with a shader as a whole.
pub(crate) fn anchor(ast: &Ast) -> Span {
    ast.main.map_or(Span::at(ast.span.start), |main| ast[main].span)
}

fn is_gl_es(ast: &Ast) -> bool {
    ast.language.version.is_es() && ast.language.dialect == Dialect::Gl
}

fn check_main(ast: &Ast, diagnostics: &mut Diagnostics) {
    if ast.main.is_some() {
        return;
    }
    let defined = || ast.functions.as_slice().iter().filter(|function| function.body.is_some());
    let misspelt = closest_name("main", &mut defined().map(|function| &ast[function.name]));
    let candidate =
        defined().find(|function| Some(&ast[function.name]) == misspelt && function.parameters.is_empty());
    let message = format!("the {} shader has no function `main`", ast.language.stage.description());
    match candidate {
        Some(function) => {
            diagnostics.error(function.span, message).fix("call this one `main`", function.span, "main")
        }
        None => diagnostics.error(anchor(ast), message).note("a shader starts running at `void main()`"),
    };
}

fn check_bodies(ast: &Ast, diagnostics: &mut Diagnostics) {
    if ast.functions.as_slice().iter().all(|function| function.body.is_some()) {
        return;
    }
    // WebGL refuses any such call, and other linkers drop the functions that `main` never reaches first.
    let is_strict = is_gl_es(ast);
    let reached = ast.reached_functions();
    let mut reported = Arena::filled(false, ast.functions.len());
    for expr in ast.exprs.as_slice() {
        let ExprKind::Call(id, _) = expr.kind else { continue };
        let function = ast[id];
        if function.body.is_some() || std::mem::replace(&mut reported[id], true) {
            continue;
        }
        let severity = if is_strict || reached[id] { Severity::Error } else { Severity::Warning };
        let is_shown = diagnostics.as_slice().len() < limits::DIAGNOSTICS;
        let error = diagnostics.report(
            severity,
            expr.span,
            format!("`{}` is called, but it has no body", &ast[function.name]),
        );
        error.note_at(function.span, "it is only declared, here");
        let mut functions = ast.functions.as_slice().iter();
        if is_shown
            && let Some(other) = functions.find(|other| other.name == function.name && other.body.is_some())
        {
            error.note_at(other.span, "this definition has other parameters");
        }
    }
}

fn check_layout(ast: &Ast, diagnostics: &mut Diagnostics) {
    use LayoutKey::*;
    let language = ast.language;
    let mut require = |severity, layout: Layout, keys: &[LayoutKey], what: &str, example: &str| {
        if !keys.iter().any(|&key| ast.layout_has(layout, key)) {
            let message = format!("the {} shader does not declare {what}", language.stage.description());
            diagnostics
                .report(severity, anchor(ast), message)
                .note(format!("add a line such as `{example};`"));
        }
    };
    let (input, output, error) = (ast.input_layout, ast.output_layout, Severity::Error);
    match language.stage {
        Stage::TessControl => {
            require(error, output, &[Vertices], "the size of its patches", "layout(vertices = 3) out")
        }
        Stage::TessEvaluation => {
            require(
                error,
                input,
                &[Triangles, Quads, Isolines],
                "its kind of primitive",
                "layout(triangles) in",
            );
        }
        Stage::Geometry => {
            let inputs = [Points, Lines, LinesAdjacency, Triangles, TrianglesAdjacency];
            require(error, input, &inputs, "the primitive that it takes", "layout(triangles) in");
            let outputs = [Points, LineStrip, TriangleStrip];
            require(error, output, &outputs, "the primitive that it makes", "layout(triangle_strip) out");
            require(
                error,
                output,
                &[MaxVertices],
                "how many vertices it can emit",
                "layout(max_vertices = 3) out",
            );
        }
        Stage::Compute => {
            // Vulkan's compilers take the size to be 1, and desktop source that names nothing of Vulkan's may
            // still be meant for them.

            let sizes = [LocalSizeX, LocalSizeY, LocalSizeZ, LocalSizeXId, LocalSizeYId, LocalSizeZId];
            let severity = if is_gl_es(ast) { error } else { Severity::Warning };
            require(
                severity,
                input,
                &sizes,
                "its workgroup size, which OpenGL needs",
                "layout(local_size_x = 64) in",
            );
        }
        Stage::Vertex | Stage::Fragment => {}
    }
}
