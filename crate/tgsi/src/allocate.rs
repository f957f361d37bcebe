//! Register allocation: each group goes into the first register that has room for it, in any of its components.
//!
//! Registers remember all their live ranges, so groups can come in any order. The widest come first, and scalars fill
//! the gaps that they leave.

use shaderlens_base::{Arena, limits, sort_by_key};

use crate::builder::Fault;
use crate::group::{Group, Groups, IDENTITY, Permutation};
use crate::machine::{Machine, Temporary, first};
use crate::phase::{Remarks, remark};

/// Where the temporaries are.
pub struct Allocation {
    /// The register of each, and the component there of each of its own.
    pub homes: Arena<Temporary, (usize, Permutation)>,
    pub registers: usize,
}

impl Allocation {
    /// A register for each temporary that is written, for showing code whose live ranges are not known.
    pub fn of_temporaries(machine: &Machine) -> Self {
        let mut homes = Arena::filled((usize::MAX, IDENTITY), machine.temporaries.len());
        let mut registers = 0;
        for variable in machine.code.iter().flat_map(|instruction| instruction.written()) {
            let (register, _) = &mut homes[variable.temporary()];
            if *register == usize::MAX {
                *register = registers;
                registers += 1;
            }
        }
        Self { homes, registers }
    }

    /// A register for each group, for showing code before allocation.
    pub fn of_groups(machine: &Machine, groups: &Groups) -> Self {
        let mut roots: Vec<_> = groups.roots().collect();
        sort_by_key(&mut roots, |(_, group)| group.start().into());
        let mut homes = Arena::filled((0, IDENTITY), machine.temporaries.len());
        for (register, &(root, group)) in roots.iter().enumerate() {
            homes[root] = (register, Group::register().fit(group, [first(4); 4]).unwrap_or(IDENTITY));
        }
        Self::spread(groups, homes, roots.len())
    }

    /// Gives all temporaries their homes, from those of the roots of their groups.
    fn spread(groups: &Groups, mut homes: Arena<Temporary, (usize, Permutation)>, registers: usize) -> Self {
        for temporary in homes.ids() {
            let (root, slots) = groups.find(temporary);
            let (register, components) = homes[root];
            homes[temporary] = (register, slots.map(|slot| components[slot]));
        }
        Self { homes, registers }
    }
}

pub fn allocate_registers(
    machine: &Machine,
    groups: &Groups,
    remarks: &mut Remarks<'_>,
) -> Result<Allocation, Fault> {
    let mut roots: Vec<_> = groups.roots().collect();
    sort_by_key(&mut roots, |(_, group)| (4 - group.width() as u64) << 32 | u64::from(group.start()));
    let mut homes = Arena::filled((0, IDENTITY), machine.temporaries.len());
    let mut registers: Vec<Group> = Vec::new();
    for (root, group) in roots {
        let span = remarks.span(machine.temporaries[root]);
        let fit = |(index, register): (usize, &Group)| Some((index, register.fit(group, [first(4); 4])?));
        let empty = Group::register();
        let found = registers.iter().chain([&empty]).enumerate().find_map(fit);
        let Some((index, components)) = found.filter(|&(index, _)| index < limits::TGSI_REGISTERS as usize)
        else {
            return Err(Fault::too_many(span, limits::TGSI_REGISTERS, "temporaries"));
        };
        if index == registers.len() {
            registers.push(empty);
            let what = remarks.describe(machine.temporaries[root]);
            remark!(remarks, span, "{what} fits into no register so far, and gets a new one");
        }
        registers[index].absorb(group, components);
        homes[root] = (index, components);
    }
    Ok(Allocation::spread(groups, homes, registers.len()))
}
