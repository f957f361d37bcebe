//! Interned types and constants, and reading them.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use shaderlens_base::Id as _;
use shaderlens_types::Value;
use spirv::{Op, StorageClass};

use crate::{Id, Module, Operand, Section};

#[inline]
fn hash(op: Op, ty: Option<Id>, operands: &[Operand]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u64((op as u64) << 32 | ty.map_or(0, |ty| ty.index() as u64));
    for operand in operands {
        hasher.write_u32(match *operand {
            Operand::Id(id) => id.index() as u32,
            other => other.word().unwrap_or(0),
        });
    }
    hasher.finish()
}

impl Module {
    /// The one type, constant or `OpUndef` of this form, which is added to the globals if it is not there.
    /// What has an identity of its own (a struct, anything decorated) is made with [`add`](Self::add) instead.
    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let key = hash(op, ty, operands);
        if let Some(id) = self.find_interned(key, op, ty, operands) {
            if self.parent(id).is_none() {
                self.append(Section::Globals.id(), id);
            }
            return id;
        }
        let id = self.add(Section::Globals, op, ty, operands);
        self.insert_interned(key, id);
        id
    }

    /// Lets [`intern`](Self::intern) give the global `id`, unless it has an equal one. Returns the one that it gives.
    pub fn share(&mut self, id: Id) -> Id {
        let (op, ty, operands) = (self[id].op, self[id].ty, self.operands(id));
        let key = hash(op, ty, operands);
        self.find_interned(key, op, ty, operands).unwrap_or_else(|| {
            self.insert_interned(key, id);
            id
        })
    }

    #[inline]
    fn find_interned(&self, key: u64, op: Op, ty: Option<Id>, operands: &[Operand]) -> Option<Id> {
        let same = |&id: &Id| self[id].op == op && self[id].ty == ty && self.operands(id) == operands;
        self.interned.find(key, same).copied()
    }

    fn insert_interned(&mut self, key: u64, id: Id) {
        let Self { interned, instructions, operands, .. } = self;
        interned.insert_unique(key, id, |&known| {
            let known = &instructions[known];
            hash(known.op, known.ty, &operands[known.operands])
        });
    }

    /// The type of a pointer to `pointee`.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, None, &[class.into(), pointee.into()])
    }

    /// Where pointers of type `ty` point, and to what.
    #[inline]
    pub fn pointee(&self, ty: Id) -> Option<(StorageClass, Id)> {
        match *self.operands(ty) {
            [Operand::StorageClass(class), Operand::Id(pointee)] => Some((class, pointee)),
            _ => None,
        }
    }

    /// The type of part `index` of the vector, matrix, array or struct type `ty`.
    #[inline]
    pub fn part_type(&self, ty: Id, index: u32) -> Option<Id> {
        let position = match self[ty].op {
            Op::TypeStruct => index as usize,
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => 0,
            _ => return None,
        };
        self.operands(ty).get(position)?.id()
    }

    /// The constant of the scalar type `ty` that is nearest to `number`.
    pub fn constant(&mut self, ty: Id, number: Value) -> Id {
        let (op, words, count) = self.encode(ty, number);
        self.intern(op, Some(ty), &words[..count])
    }

    /// Adds a specialisation constant of the scalar type `ty`.
    pub fn add_spec_constant(&mut self, ty: Id, default: Value) -> Id {
        let (op, words, count) = self.encode(ty, default);
        let op = match op {
            Op::ConstantTrue => Op::SpecConstantTrue,
            Op::ConstantFalse => Op::SpecConstantFalse,
            _ => Op::SpecConstant,
        };
        self.add(Section::Globals, op, Some(ty), &words[..count])
    }

    fn encode(&self, ty: Id, number: Value) -> (Op, [Operand; 2], usize) {
        let width = self.width(ty);
        let (op, bits) = match number {
            Value::Bool(true) => (Op::ConstantTrue, 0),
            Value::Bool(false) => (Op::ConstantFalse, 0),
            Value::Int(value) => (Op::Constant, value as u64),
            Value::Uint(value) => (Op::Constant, value),
            Value::Float(value) if width == 16 => (Op::Constant, half::f16::from_f64(value).to_bits().into()),
            Value::Float(value) if width == 32 => (Op::Constant, (value as f32).to_bits().into()),
            Value::Float(value) => (Op::Constant, value.to_bits()),
        };
        (op, [Operand::Literal(bits as u32), Operand::High((bits >> 32) as u32)], width.div_ceil(32) as usize)
    }

    /// The bits in the integer or floating-point type `ty`; 0 for any other type.
    #[inline]
    pub fn width(&self, ty: Id) -> u32 {
        match self.operands(ty).first() {
            Some(&Operand::Literal(width)) => width,
            _ => 0,
        }
    }

    /// The value of `id`, if it is a scalar constant that cannot be specialised.
    #[inline]
    pub fn number(&self, id: Id) -> Option<Value> {
        match self[id].op {
            Op::ConstantTrue => Some(Value::Bool(true)),
            Op::ConstantFalse => Some(Value::Bool(false)),
            Op::Constant | Op::ConstantNull => self.decode(self[id].ty?, self.operands(id)),
            _ => None,
        }
    }

    /// The value of `id`, if it is an integer constant that can serve as an index.
    #[inline]
    pub fn constant_index(&self, id: Id) -> Option<u32> {
        match self.number(id)? {
            Value::Int(value) => value.try_into().ok(),
            Value::Uint(value) => value.try_into().ok(),
            Value::Bool(_) | Value::Float(_) => None,
        }
    }

    /// What the literal at the start of `words` means in the scalar type `ty`. No words at all mean zero.
    pub fn decode(&self, ty: Id, words: &[Operand]) -> Option<Value> {
        let bits = match *words {
            [Operand::Literal(low), Operand::High(high), ..] => u64::from(high) << 32 | u64::from(low),
            [Operand::Literal(low), ..] => low.into(),
            _ => 0,
        };
        Some(match (self[ty].op, self.width(ty)) {
            (Op::TypeBool, _) => Value::Bool(bits != 0),
            (Op::TypeInt, _) if self.operands(ty).get(1) == Some(&Operand::Literal(0)) => Value::Uint(bits),
            (Op::TypeInt, 64) => Value::Int(bits as i64),
            (Op::TypeInt, _) => Value::Int((bits as i32).into()),
            (Op::TypeFloat, 16) => Value::Float(half::f16::from_bits(bits as u16).into()),
            (Op::TypeFloat, 32) => Value::Float(f32::from_bits(bits as u32).into()),
            (Op::TypeFloat, 64) => Value::Float(f64::from_bits(bits)),
            _ => return None,
        })
    }
}
