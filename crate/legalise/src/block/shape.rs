//! Finds, for a type in a block, one that WGSL's own rules lay out with every number where it was.
//!
//! Gaps get members of padding. A member that no padding can fit, such as a matrix by rows or an array of floats with
//! a stride of 16, becomes an array of the words that it covers.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderlens_ir::{Id, Module, Operand, Section, Value};
use shaderlens_opt::{Inspect, Kind, Operands, Query, Table};
use spirv::{Decoration, Op};

pub const WORD: u32 = 4;
/// The alignment of arrays and structs in a uniform block.
pub const ROW: u32 = 16;

/// A type as it lies in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    pub ty: Id,
    /// The bytes between the columns of a matrix in it.
    pub column_step: u32,
    /// The bytes between the components of a column, if the matrix lies by rows.
    pub row_step: Option<u32>,
}

impl Layout {
    pub fn of(ty: Id) -> Self {
        Self { ty, column_step: 0, row_step: None }
    }

    /// Member `index` of this struct, and its offset.
    pub fn member(self, module: &Module, index: u32) -> (Self, u32) {
        let setting = |decoration| module.setting(self.ty, Some(index), decoration);
        let mut member = Self::of(module.part_type(self.ty, index).unwrap_or(self.ty));
        match setting(Decoration::MatrixStride) {
            Some(stride) if module.has(self.ty, Some(index), Decoration::RowMajor) => {
                (member.column_step, member.row_step) = (scalar_bytes(module, member.ty), Some(stride));
            }
            stride => member.column_step = stride.unwrap_or(0),
        }
        (member, setting(Decoration::Offset).unwrap_or(0))
    }

    /// An element of this array, matrix or vector, and the bytes from one to the next.
    pub fn element(self, module: &Module) -> (Self, u32) {
        let step = match module[self.ty].op {
            Op::TypeVector => self.row_step.unwrap_or(scalar_bytes(module, self.ty)),
            Op::TypeMatrix => self.column_step,
            _ => module.setting(self.ty, None, Decoration::ArrayStride).unwrap_or(0),
        };
        (Self { ty: module.part_type(self.ty, 0).unwrap_or(self.ty), ..self }, step)
    }
}

/// The bytes of a number in `ty`, through arrays and matrices.
fn scalar_bytes(module: &Module, ty: Id) -> u32 {
    module.width(std::iter::successors(Some(ty), |&ty| module.part_type(ty, 0)).last().unwrap_or(ty)) / 8
}

/// What stands for a [`Layout`].
pub struct Shape {
    pub ty: Id,
    size: u32,
    align: u32,
    pub form: Form,
}

pub enum Form {
    /// The type itself.
    Same,
    /// An array of this shape.
    Array(Rc<Shape>),
    /// A struct, with the new position and shape of each old member.
    Struct(Vec<(u32, Rc<Shape>)>),
    /// An array of this scalar, or in a uniform block of vectors of four.
    Words(Id),
    /// A block whose one member holds all its words.
    Wrapped(Rc<Shape>),
}

/// What the words of a type are.
#[derive(Clone, Copy)]
struct Extent {
    /// Up to the end of the last number, or `None` with a runtime array.
    bytes: Option<u32>,
    /// Their type, or `uint` if they differ, or `None` if one is no word.
    scalar: Option<Id>,
}

/// Finds shapes for one kind of block.
#[derive(Default)]
pub struct Shaper {
    is_uniform: bool,
    /// The types that an atomic operation reaches into. Each such number gets a type that cannot be in a vector, nor
    /// be loaded as part of a whole, so none of these can stay the same.
    atomic: Table<bool>,
    known: FxHashMap<(Layout, Option<u32>), Option<Rc<Shape>>>,
    extents: FxHashMap<Layout, Extent>,
}

/// A member of a new struct.
struct Member {
    ty: Id,
    offset: u32,
    /// Its old position, unless it is padding.
    origin: Option<u32>,
}

impl Shaper {
    pub fn for_uniform_blocks() -> Self {
        Self { is_uniform: true, ..Self::default() }
    }

    pub fn for_storage_blocks(atomic: Table<bool>) -> Self {
        Self { atomic, ..Self::default() }
    }

    /// The shape of the block `ty`, if it has one.
    pub fn block(&mut self, module: &mut Module, ty: Id) -> Option<Rc<Shape>> {
        self.fit(module, Layout::of(ty), None).or_else(|| {
            let words = self.words(module, Layout::of(ty))?;
            let wrapper =
                add_struct(module, ty, &[Member { ty: words.ty, offset: 0, origin: None }], "words");
            Some(Rc::new(Shape {
                ty: wrapper,
                size: words.size,
                align: words.align,
                form: Form::Wrapped(words),
            }))
        })
    }

    /// The shape of `layout` other than as words. A struct is padded to `stride`.
    fn fit(&mut self, module: &mut Module, layout: Layout, stride: Option<u32>) -> Option<Rc<Shape>> {
        if let Some(known) = self.known.get(&(layout, stride)) {
            return known.clone();
        }
        let ty = layout.ty;
        let (bytes, count) = (scalar_bytes(module, ty).max(1), module.part_count(ty).unwrap_or(1));
        let same = |size, align| Shape { ty, size, align, form: Form::Same };
        let shape = match module[ty].op {
            Op::TypeStruct => self.fit_struct(module, layout, stride),
            Op::TypeArray | Op::TypeRuntimeArray => self.fit_array(module, layout, count),
            Op::TypeMatrix => {
                let column = bytes * module.lanes(layout.element(module).0.ty).next_power_of_two();
                (layout.row_step.is_none() && layout.column_step == column)
                    .then(|| same(count * column, column))
            }
            _ if self.atomic.get(ty) => None,
            _ => Some(same(count * bytes, count.next_power_of_two() * bytes)),
        };
        self.known.entry((layout, stride)).or_insert(shape.map(Rc::new)).clone()
    }

    fn fit_array(&mut self, module: &mut Module, layout: Layout, count: u32) -> Option<Shape> {
        let (element, stride) = layout.element(module);
        let element = self.fit(module, element, Some(stride))?;
        if element.size.checked_next_multiple_of(element.align)? != stride
            || self.is_uniform && stride % ROW != 0
        {
            return None;
        }
        let (size, align) = (stride.checked_mul(count)?, element.align);
        Some(match element.form {
            Form::Same if !self.atomic.get(layout.ty) => {
                Shape { ty: layout.ty, size, align, form: Form::Same }
            }
            _ => {
                let ty = add_array(module, element.ty, module.part_count(layout.ty), stride);
                Shape { ty, size, align, form: Form::Array(element) }
            }
        })
    }

    fn fit_struct(&mut self, module: &mut Module, layout: Layout, stride: Option<u32>) -> Option<Shape> {
        let mut old: Vec<_> =
            (0..module.part_count(layout.ty)?).map(|index| (index, layout.member(module, index))).collect();
        shaderlens_base::sort_by_key(&mut old, |&(_, (_, offset))| offset.into());
        let (mut members, mut shapes, mut end, mut align) = (Vec::new(), Vec::new(), 0u32, 1);
        for (position, &(index, (member, offset))) in old.iter().enumerate() {
            let limit = old.get(position + 1).map(|&(_, (_, next))| next).or(stride).unwrap_or(u32::MAX);
            let shape =
                self.fit(module, member, None).filter(|shape| self.has_room(module, shape, offset, limit));
            let shape = shape.or_else(|| {
                self.words(module, member).filter(|shape| self.has_room(module, shape, offset, limit))
            })?;
            if end.checked_next_multiple_of(shape.align)? != offset {
                align = align.max(self.pad(module, &mut members, end, offset)?);
            }
            (end, align) = (offset + shape.size, align.max(shape.align));
            shapes.push((index, members.len() as u32, shape.clone()));
            members.push(Member { ty: shape.ty, offset, origin: Some(index) });
        }
        if let Some(stride) = stride.filter(|&stride| end.checked_next_multiple_of(align) < Some(stride)) {
            align = align.max(self.pad(module, &mut members, end, stride)?);
            end = stride;
        }
        let size = end.checked_next_multiple_of(align)?;
        let is_same =
            |(old, new, shape): &(u32, u32, Rc<Shape>)| old == new && matches!(shape.form, Form::Same);
        if members.len() == shapes.len() && shapes.iter().all(is_same) && !self.atomic.get(layout.ty) {
            return Some(Shape { ty: layout.ty, size, align, form: Form::Same });
        }
        shaderlens_base::sort_by_key(&mut shapes, |&(index, ..)| index.into());
        let form = Form::Struct(shapes.into_iter().map(|(_, position, shape)| (position, shape)).collect());
        Some(Shape { ty: add_struct(module, layout.ty, &members, "padding"), size, align, form })
    }

    /// Whether `shape` can lie at `offset` and end by `limit`.
    fn has_room(&self, module: &Module, shape: &Shape, offset: u32, limit: u32) -> bool {
        let takes_rows = self.is_uniform && matches!(module[shape.ty].op, Op::TypeStruct | Op::TypeArray);
        let unit = if takes_rows { ROW } else { 1 };
        let end = shape.size.checked_next_multiple_of(unit).and_then(|size| size.checked_add(offset));
        offset.is_multiple_of(shape.align.max(unit)) && end.is_some_and(|end| end <= limit)
    }

    /// Adds members that fill the bytes from `start` to `end`, and returns their alignment.
    fn pad(&self, module: &mut Module, members: &mut Vec<Member>, start: u32, end: u32) -> Option<u32> {
        let (word, mut offset) = (module.number_type(Kind::Uint, 1), start.checked_next_multiple_of(WORD)?);
        let (unit, mut align) = (if self.is_uniform { ROW } else { WORD }, WORD);
        while offset < end {
            let count = if offset.is_multiple_of(unit) { (end - offset) / unit } else { 0 };
            let (ty, size) = if count * unit >= ROW {
                let element = module.vector_type(word, unit / WORD);
                align = unit;
                (add_array(module, element, Some(count), unit), count * unit)
            } else {
                (word, WORD)
            };
            members.push(Member { ty, offset, origin: None });
            offset = offset.checked_add(size)?;
        }
        (offset == end).then_some(align)
    }

    fn words(&mut self, module: &mut Module, layout: Layout) -> Option<Rc<Shape>> {
        let (Extent { bytes, scalar }, unit) =
            (self.extent(module, layout), if self.is_uniform { ROW } else { WORD });
        let (element, count) =
            (module.vector_type(scalar?, unit / WORD), bytes.map(|bytes| bytes.div_ceil(unit)));
        let size = count.unwrap_or(1).checked_mul(unit)?;
        Some(Rc::new(Shape {
            ty: add_array(module, element, count, unit),
            size,
            align: unit,
            form: Form::Words(scalar?),
        }))
    }

    fn extent(&mut self, module: &mut Module, layout: Layout) -> Extent {
        if let Some(&known) = self.extents.get(&layout) {
            return known;
        }
        let (ty, count) = (layout.ty, module.part_count(layout.ty));
        let extent = match module[ty].op {
            Op::TypeStruct => {
                let mut whole: Option<Extent> = None;
                for index in 0..count.unwrap_or(0) {
                    let (member, offset) = layout.member(module, index);
                    let own = self.extent(module, member);
                    let before = whole.unwrap_or(Extent { bytes: Some(0), ..own });
                    let bytes = before
                        .bytes
                        .zip(own.bytes)
                        .map(|(before, own)| before.max(own.saturating_add(offset)));
                    let common =
                        |(before, own)| if before == own { own } else { module.number_type(Kind::Uint, 1) };
                    whole = Some(Extent { bytes, scalar: before.scalar.zip(own.scalar).map(common) });
                }
                whole.unwrap_or(Extent { bytes: Some(0), scalar: None })
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix | Op::TypeVector => {
                let (element, step) = layout.element(module);
                let own = self.extent(module, element);
                let last = count.map(|count| count.saturating_sub(1).saturating_mul(step));
                Extent { bytes: last.zip(own.bytes).map(|(last, own)| last.saturating_add(own)), ..own }
            }
            _ => Extent { bytes: Some(WORD), scalar: (module.width(ty) == WORD * 8).then_some(ty) },
        };
        *self.extents.entry(layout).or_insert(extent)
    }
}

fn add_array(module: &mut Module, element: Id, count: Option<u32>, stride: u32) -> Id {
    let array = match count {
        Some(count) => {
            let uint = module.number_type(Kind::Uint, 1);
            let count = module.constant(uint, Value::Uint(count.into()));
            module.add(Section::Globals, Op::TypeArray, None, &[element.into(), count.into()])
        }
        None => module.add(Section::Globals, Op::TypeRuntimeArray, None, &[element.into()]),
    };
    module.decorate(array, None, Decoration::ArrayStride, Some(Operand::Literal(stride)));
    array
}

/// Adds a struct in the place of `old`. The members that are new are called `filler`.
fn add_struct(module: &mut Module, old: Id, members: &[Member], filler: &str) -> Id {
    let types: Operands = members.iter().map(|member| member.ty.into()).collect();
    let new = module.push(Section::Globals.id(), Op::TypeStruct, None, &types, module[old].span);
    module.inherit_name(new, old);
    if let Some(&kind) =
        [Decoration::Block, Decoration::BufferBlock].iter().find(|&&kind| module.has(old, None, kind))
    {
        module.decorate(new, None, kind, None);
    }
    let names: FxHashMap<_, _> =
        module.member_names(old).map(|(index, name)| (index, name.to_owned())).collect();
    for (member, position) in members.iter().zip(0..) {
        module.decorate(new, Some(position), Decoration::Offset, Some(Operand::Literal(member.offset)));
        if let Some(name) =
            member.origin.map_or(Some(filler), |origin| names.get(&origin).map(String::as_str))
        {
            module.name_member(new, position, name);
        }
        let mut parts = std::iter::successors(Some(member.ty), |&ty| {
            module.argument(ty, 0).filter(|_| module[ty].op != Op::TypeStruct)
        });
        let origin = member.origin.filter(|_| parts.any(|part| module[part].op == Op::TypeMatrix));
        if let Some(stride) =
            origin.and_then(|origin| module.setting(old, Some(origin), Decoration::MatrixStride))
        {
            module.decorate(new, Some(position), Decoration::ColMajor, None);
            module.decorate(new, Some(position), Decoration::MatrixStride, Some(Operand::Literal(stride)));
        }
    }
    new
}
