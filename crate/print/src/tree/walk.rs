//! Turns the tree into rows, parents first, without recursion.

use std::fmt::Write;

use shaderlens_ast::{
    Ast, Condition, Constness, ControlHint, Directive, ExprId, ExprKind, FunctionId, Layout, PrecisionSource,
    Qualifiers, StmtId, StmtKind, VariableId,
};
use shaderlens_base::{Span, Symbol};
use shaderlens_types::{Precision, Storage, StructId, Type, Value};

use crate::glsl::storage_keyword;

/// A run of more binary operators than this is shown flat, so that a long sum takes linear space.
const LONGEST_NESTED_CHAIN: usize = 8;

/// What is shown of one node.
#[derive(Default)]
pub struct Row<'a> {
    pub depth: usize,
    /// What the node is to its parent, where the order does not make that plain.
    pub role: &'static str,
    pub kind: &'static str,
    /// Its name, operator or spelling.
    pub label: String,
    pub qualifiers: String,
    pub ty: Option<Type>,
    pub precision: Option<(Precision, PrecisionSource)>,
    pub value: &'a [Value],
    /// Whether `value` is only the default of a specialisation constant expression.
    pub is_specializable: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
enum Node {
    Shader,
    Stmt(StmtId),
    Expr(ExprId),
    /// An operator in a flat chain, whose left operand is the row before it.
    Link(ExprId),
    Variable(VariableId),
    Struct(StructId),
    Field(StructId, usize),
}

/// Calls `visit` with the row of each node.
pub fn walk<'a>(ast: &'a Ast, visit: &mut dyn FnMut(&Row<'a>)) {
    let mut walker = Walker { ast, row: Row::default(), pending: vec![(0, "", Node::Shader)] };
    while let Some((depth, role, node)) = walker.pending.pop() {
        let Row { mut label, mut qualifiers, .. } = walker.row;
        label.clear();
        qualifiers.clear();
        walker.row = Row { depth, role, label, qualifiers, ..Row::default() };
        let first_child = walker.pending.len();
        walker.row.kind = walker.describe(node);
        walker.pending[first_child..].reverse();
        visit(&walker.row);
    }
}

/// Each method fills in the row, queues the node's children in order, and returns its kind.
struct Walker<'a> {
    ast: &'a Ast,
    row: Row<'a>,
    pending: Vec<(usize, &'static str, Node)>,
}

impl Walker<'_> {
    fn describe(&mut self, node: Node) -> &'static str {
        let ast = self.ast;
        match node {
            Node::Shader => {
                let language = &ast.language;
                let _ =
                    write!(self.row.label, "{}, version {}", language.stage.description(), language.version);
                self.row.span = ast.span;
                self.statements(&ast.items);
                "Shader"
            }
            Node::Stmt(id) => self.statement(id),
            Node::Expr(id) => self.expression(id),
            Node::Link(id) => {
                self.result_of(id);
                if let ExprKind::Binary(op, _, right) = ast[id].kind {
                    self.row.label.push_str(op.name());
                    self.child("", Node::Expr(right));
                }
                "Binary"
            }
            Node::Variable(id) => {
                let variable = &ast[id];
                self.declared(variable.name, variable.ty, &variable.qualifiers, variable.span);
                self.optional("", variable.init.map(Node::Expr));
                if matches!(variable.qualifiers.storage, Storage::Parameter(_)) {
                    "Parameter"
                } else {
                    "Variable"
                }
            }
            Node::Struct(id) => {
                self.name(ast[id].name);
                self.row.span = ast[id].span;
                (0..ast[id].fields.len()).for_each(|index| self.child("", Node::Field(id, index)));
                if ast[id].block.is_some() { "InterfaceBlock" } else { "Struct" }
            }
            Node::Field(id, index) => {
                let field = &ast.fields_of(id)[index];
                self.declared(Some(field.name), field.ty, &field.qualifiers, field.span);
                "Field"
            }
        }
    }

    fn statement(&mut self, id: StmtId) -> &'static str {
        let ast = self.ast;
        self.row.span = ast[id].span;
        match ast[id].kind {
            StmtKind::Error => "Error",
            StmtKind::Empty => "Empty",
            StmtKind::Expr(expr) => self.with_operand("Expression", Some(expr)),
            StmtKind::Declare { defines, variables } => {
                self.optional("", defines.map(Node::Struct));
                ast[variables].iter().for_each(|&variable| self.child("", Node::Variable(variable)));
                "Declaration"
            }
            StmtKind::Block(body) => {
                self.statements(&ast[body]);
                "Block"
            }
            StmtKind::If { arms, otherwise } => {
                self.hint(ast[arms].first().and_then(|arm| arm.hint));
                for (index, arm) in ast[arms].iter().enumerate() {
                    self.child(if index == 0 { "condition" } else { "else if" }, Node::Expr(arm.condition));
                    self.child("then", Node::Stmt(arm.body));
                }
                self.optional("else", otherwise.map(Node::Stmt));
                "If"
            }
            StmtKind::Switch { selector, body, hint } => {
                self.hint(hint);
                self.child("selector", Node::Expr(selector));
                self.statements(&ast[body]);
                "Switch"
            }
            StmtKind::Label(value) => {
                self.with_operand(if value.is_some() { "Case" } else { "Default" }, value)
            }
            StmtKind::Loop(header) => {
                self.hint(header.hint);
                self.row.label.push_str(header.kind.name());
                let condition = header.condition.map(|condition| match condition {
                    Condition::Expr(expr) => Node::Expr(expr),
                    Condition::Declare(variable) => Node::Variable(variable),
                });
                self.optional("init", header.init.map(Node::Stmt));
                self.optional("condition", condition);
                self.optional("step", header.step.map(Node::Expr));
                self.child("body", Node::Stmt(header.body));
                "Loop"
            }
            StmtKind::Break => "Break",
            StmtKind::Continue => "Continue",
            StmtKind::Return(value) => self.with_operand("Return", value),
            StmtKind::Discard => "Discard",
            StmtKind::Demote => "Demote",
            StmtKind::TerminateInvocation => "TerminateInvocation",
            StmtKind::Function(function) => {
                self.signature(function);
                ast[ast[function].parameters].iter().for_each(|&id| self.child("", Node::Variable(id)));
                self.optional("body", ast[function].body.map(Node::Stmt));
                "Function"
            }
            StmtKind::Prototype(function) => {
                self.signature(function);
                "Prototype"
            }
            StmtKind::Precision(precision, ty) => {
                let _ = write!(self.row.label, "{precision} {ty}");
                "Precision"
            }
            StmtKind::Requalify(flags, variables) => {
                flags.keywords().for_each(|keyword| self.qualifier(keyword));
                let names: Vec<_> =
                    ast[variables].iter().map(|&variable| ast.variable_name(variable)).collect();
                self.row.label.push_str(&names.join(", "));
                "Requalify"
            }
            StmtKind::Defaults(storage, layout) => {
                self.layout(layout);
                self.qualifier(storage_keyword(storage));
                "Defaults"
            }
            StmtKind::ForwardReference(block) => {
                self.name(ast[block].name);
                "ForwardReference"
            }
            StmtKind::Directive(Directive::Extension { name, behavior }) => {
                self.qualifier(&ast[behavior]);
                self.name(Some(name));
                "Extension"
            }
            StmtKind::Directive(Directive::Pragma(text)) => {
                self.name(Some(text));
                "Pragma"
            }
        }
    }

    fn expression(&mut self, id: ExprId) -> &'static str {
        let ast = self.ast;
        self.result_of(id);
        if let (first, operators) = ast.binary_chain(id, |_| true)
            && operators.len() > LONGEST_NESTED_CHAIN
        {
            let _ = write!(self.row.label, "{} operators", operators.len());
            self.child("first", Node::Expr(first));
            operators.into_iter().for_each(|operator| self.child("then", Node::Link(operator)));
            return "Chain";
        }
        let mut roles = match ast[id].kind {
            ExprKind::Conditional(..) => ["condition", "then", "else"].iter(),
            _ => [].iter(),
        };
        ast.for_each_operand(id, |operand| self.child(roles.next().unwrap_or(&""), Node::Expr(operand)));
        let (kind, label) = match ast[id].kind {
            ExprKind::Error(_) => ("Error", ""),
            ExprKind::Literal(spelling) => ("Literal", spelling.map_or("", |spelling| &ast[spelling])),
            ExprKind::String(text) => ("String", &ast[text]),
            ExprKind::Variable(variable) => ("Name", ast.variable_name(variable)),
            ExprKind::Unary(op, _) => (if op.is_postfix() { "Postfix" } else { "Unary" }, op.name()),
            ExprKind::Binary(op, ..) => ("Binary", op.name()),
            ExprKind::Assign(op, ..) => {
                self.row.label.push_str(op.map_or("", |op| op.name()));
                ("Assign", "=")
            }
            ExprKind::Conditional(..) => ("Conditional", ""),
            ExprKind::Sequence(_) => ("Sequence", ""),
            ExprKind::Index(..) => ("Index", ""),
            ExprKind::Member(base, index) => {
                if let Type::Struct(owner) | Type::Reference(owner) = ast[base].ty {
                    self.name(ast.fields_of(owner).get(index as usize).map(|field| field.name));
                }
                ("Member", "")
            }
            ExprKind::Swizzle(_, swizzle) => {
                self.row.label.extend(swizzle.letters());
                ("Swizzle", "")
            }
            ExprKind::Length(_) => ("Length", ""),
            ExprKind::Call(function, _) => ("Call", &ast[ast[function].name]),
            ExprKind::Builtin { function, .. } => ("Builtin", function.name()),
            ExprKind::Construct(_) => ("Construct", ""),
            ExprKind::InitializerList(_) => ("InitializerList", ""),
            ExprKind::Convert(_) => ("Convert", ""),
            ExprKind::NonUniform(_) => ("NonUniform", ""),
        };
        self.row.label.push_str(label);
        kind
    }

    fn result_of(&mut self, id: ExprId) {
        let (ast, expr) = (self.ast, &self.ast[id]);
        self.row.ty = Some(expr.ty);
        self.row.precision = expr.precision.map(|precision| (precision, expr.precision_source));
        self.row.value = &ast[expr.value];
        self.row.is_specializable = expr.constness == Constness::Specialization;
        self.row.span = expr.span;
    }

    fn signature(&mut self, id: FunctionId) {
        let function = &self.ast[id];
        self.declared(Some(function.name), function.result, &function.result_qualifiers, self.row.span);
    }

    fn declared(&mut self, name: Option<Symbol>, ty: Type, qualifiers: &Qualifiers, span: Span) {
        self.name(name);
        self.layout(qualifiers.layout);
        qualifiers.flags.keywords().for_each(|keyword| self.qualifier(keyword));
        self.qualifier(storage_keyword(qualifiers.storage));
        let source = if qualifiers.precision_is_written {
            PrecisionSource::Declaration
        } else {
            PrecisionSource::Default
        };
        self.row.precision = qualifiers.precision.map(|precision| (precision, source));
        self.row.ty = Some(ty);
        self.row.span = span;
    }

    fn name(&mut self, name: Option<Symbol>) {
        self.row.label.push_str(name.map_or("", |name| &self.ast[name]));
    }

    fn hint(&mut self, hint: Option<ControlHint>) {
        self.qualifier(hint.map_or("", ControlHint::name));
    }

    fn layout(&mut self, layout: Layout) {
        for (index, entry) in self.ast[layout].iter().enumerate() {
            let _ = write!(self.row.qualifiers, "{}{entry}", if index == 0 { "layout(" } else { ", " });
        }
        if !layout.is_empty() {
            self.row.qualifiers.push(')');
        }
    }

    fn qualifier(&mut self, keyword: &str) {
        if !keyword.is_empty() && !self.row.qualifiers.is_empty() {
            self.row.qualifiers.push(' ');
        }
        self.row.qualifiers.push_str(keyword);
    }

    fn with_operand(&mut self, kind: &'static str, operand: Option<ExprId>) -> &'static str {
        self.optional("", operand.map(Node::Expr));
        kind
    }

    fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.child("", Node::Stmt(statement)));
    }

    fn optional(&mut self, role: &'static str, node: Option<Node>) {
        node.into_iter().for_each(|node| self.child(role, node));
    }

    fn child(&mut self, role: &'static str, node: Node) {
        self.pending.push((self.row.depth + 1, role, node));
    }
}
