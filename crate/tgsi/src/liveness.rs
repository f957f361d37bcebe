//! Liveness: the stretches of code in which each variable holds a value that may still be read.
//!
//! The instruction at position `i` reads at the point `2i` and writes at `2i + 1`. Each variable is followed back
//! from its reads, block by block, up to its writes, so the work is that of the ranges that are found.

use shaderlens_base::{Arena, Id as _, sort_by_key};

use crate::builder::Opcode;
use crate::machine::{Machine, Variable, positions};

/// The points from `start` up to `end`, at which a variable is live.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
    /// Segments with the same value hold the same bits wherever they overlap, and so can share a place.
    pub value: Variable,
}

/// Every segment, variable by variable and then in order.
pub type Ranges = Vec<(Variable, Segment)>;

/// A run of instructions that is entered only at its start and left only at its end.
struct Block {
    start: u32,
    end: u32,
    predecessors: smallvec::SmallVec<[u32; 2]>,
}

/// A read or a write of a variable.
#[derive(Clone, Copy)]
struct Access {
    variable: Variable,
    point: u32,
    block: u32,
    /// For a write, the value that the variable has afterwards.
    value: Variable,
}

impl Access {
    fn is_write(&self) -> bool {
        self.point % 2 == 1
    }
}

pub fn find_live_ranges(machine: &Machine) -> Ranges {
    let blocks = blocks(machine);
    let (accesses, values) = accesses(machine, &blocks);
    let mut ranges = Ranges::with_capacity(accesses.len() / 2);
    // For each block, the last variable that was found to be live at its end.
    let mut live_out = vec![None; blocks.len()];
    let (mut work, mut segments) = (Vec::new(), Vec::new());
    for own in accesses.chunk_by(|left, right| left.variable == right.variable) {
        let variable = own[0].variable;
        work.extend(own.iter().map(|access| (access.block, access.point + 1)));
        while let Some((block, end)) = work.pop() {
            let Block { start, ref predecessors, .. } = blocks[block as usize];
            let earlier = &own[..own.partition_point(|access| access.point < end)];
            // A read before this one, in the same block, is followed further by itself.
            let last = earlier.iter().rfind(|access| access.is_write() || access.point + 1 < end);
            if let Some(last) = last.filter(|last| last.point >= start) {
                segments.push(Segment { start: last.point, end, value: last.value });
                continue;
            }
            segments.push(Segment { start, end, value: values[variable] });
            // In SSA nothing is live before its definition. A path that says otherwise is one that a flag rules out.
            for &from in predecessors.iter().filter(|&&from| blocks[from as usize].end > own[0].point) {
                if live_out[from as usize].replace(variable) != Some(variable) {
                    work.push((from, blocks[from as usize].end));
                }
            }
        }
        join(variable, &mut segments, &mut ranges);
    }
    ranges
}

/// Adds `segments` to `ranges` in order, with those that overlap or continue one another as one.
fn join(variable: Variable, segments: &mut Vec<Segment>, ranges: &mut Ranges) {
    sort_by_key(segments, |segment| segment.start.into());
    for segment in segments.drain(..) {
        match ranges.last_mut() {
            Some((own, last))
                if *own == variable
                    && (segment.start < last.end
                        || segment.start == last.end && segment.value == last.value) =>
            {
                last.end = last.end.max(segment.end);
            }
            _ => ranges.push((variable, segment)),
        }
    }
}

/// All accesses, by variable and then in order, and the value that each variable has on entering a block.
fn accesses(machine: &Machine, blocks: &[Block]) -> (Vec<Access>, Arena<Variable, Variable>) {
    let mut writes = machine.variable_table(0_u32);
    machine
        .code
        .iter()
        .flat_map(|instruction| instruction.written())
        .for_each(|written| writes[written] += 1);
    let mut values = machine.variable_table(Variable::from_index(0));
    values.ids().for_each(|variable| values[variable] = variable);
    let mut accesses = Vec::with_capacity(machine.code.len() * 6);
    for (block, &Block { start, end, .. }) in (0..).zip(blocks) {
        for (point, instruction) in (start..end).step_by(2).zip(&machine.code[start as usize / 2..]) {
            machine.for_each_read(instruction, instruction.mask, |variable| {
                accesses.push(Access { variable, point, block, value: values[variable] });
            });
            for (variable, position) in instruction.written().zip(positions(instruction.mask)) {
                let source =
                    instruction.copied().and_then(|_| instruction.sources[0].lane(position).variable());
                let value =
                    source.filter(|&source| writes[source] == 1).map_or(variable, |source| values[source]);
                if writes[variable] == 1 {
                    values[variable] = value;
                }
                accesses.push(Access { variable, point: point + 1, block, value });
            }
        }
    }
    (by_variable(&accesses, machine.variable_table(0)), values)
}

/// A counting sort, which keeps the order of each variable's accesses.
fn by_variable(accesses: &[Access], mut places: Arena<Variable, usize>) -> Vec<Access> {
    accesses.iter().for_each(|access| places[access.variable] += 1);
    let mut next = 0;
    for variable in places.ids() {
        next += std::mem::replace(&mut places[variable], next);
    }
    let mut sorted = accesses.to_vec();
    for access in accesses {
        sorted[places[access.variable]] = *access;
        places[access.variable] += 1;
    }
    sorted
}

/// Cuts the code after each instruction that steers it.
fn blocks(machine: &Machine) -> Vec<Block> {
    let mut blocks = vec![Block { start: 0, end: 0, predecessors: Default::default() }];
    // For each `UIF` that is open, the block that jumps to its `ELSE` or `ENDIF`; for each loop, its first block and
    // those that break.
    let (mut skips, mut loops) = (Vec::new(), Vec::<(usize, Vec<u32>)>::new());
    for (end, instruction) in (1..).map(|count| count * 2).zip(&machine.code) {
        let current = blocks.len() as u32 - 1;
        blocks[current as usize].end = end;
        let mut predecessors = smallvec::SmallVec::new();
        match instruction.opcode() {
            Some(Opcode::Uif) => {
                skips.push(current);
                predecessors.push(current);
            }
            Some(Opcode::Else) => {
                predecessors.extend(skips.pop());
                skips.push(current);
            }
            Some(Opcode::EndIf) => predecessors.extend(skips.pop().into_iter().chain([current])),
            Some(Opcode::BeginLoop) => {
                loops.push((blocks.len(), Vec::new()));
                predecessors.push(current);
            }
            Some(Opcode::EndLoop) => {
                let (first, breaks) = loops.pop().unwrap_or_default();
                // A loop that is only there to be broken out of ends in a `BRK`, and never goes round.
                if !blocks[current as usize].predecessors.is_empty() {
                    blocks[first].predecessors.push(current);
                }
                predecessors.extend(breaks);
            }
            Some(Opcode::Break) => loops.last_mut().into_iter().for_each(|(_, breaks)| breaks.push(current)),
            Some(Opcode::Return | Opcode::Kill) => {}
            _ => continue,
        }
        predecessors.retain(|&mut from| from == 0 || !blocks[from as usize].predecessors.is_empty());
        blocks.push(Block { start: end, end, predecessors });
    }
    blocks
}
