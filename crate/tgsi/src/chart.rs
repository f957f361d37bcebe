//! Makes what an observer is shown: the code as it stands, with patterns, live ranges and register pressure.

use shaderlens_base::{Remark, sort_by_key};
use shaderlens_ir::Module;

use crate::allocate::Allocation;
use crate::builder::Shape;
use crate::emit::{Emitted, emit};
use crate::group::Groups;
use crate::liveness::Ranges;
use crate::machine::{Action, Machine};
use crate::phase::{Chart, ChartLine, LiveRange, Snapshot};

/// The pattern of the instructions that only emitting adds.
const ADDRESS: &str = "an index into an address register";

pub fn snapshot(
    module: &Module,
    machine: &Machine,
    allocation: &Allocation,
    liveness: Option<(&Ranges, &Groups)>,
    remarks: Vec<Remark>,
) -> Snapshot {
    let Emitted { builder, positions, first_register } = emit(machine, allocation);
    let program = builder.finish_unchecked();
    let (listing, size) = (program.listing(), program.instruction_count());
    let heading = listing.text.lines().count() as u32 - size;
    let line_at = |point: u32| heading + positions[point as usize / 2];
    let pressures = pressures(machine, liveness.map(|(_, groups)| groups));

    let mut lines = vec![ChartLine::default(); heading as usize];
    for (point, instruction) in (0..).step_by(2).zip(&machine.code) {
        if matches!(instruction.action, Action::Run(_) | Action::Phi(_)) {
            let [before, after, next] = [point, point + 1, point + 2].map(|point| pressures[point as usize]);
            // Nothing reaches the `ENDIF` after a `BRK`, but what is live goes on below it.
            let after = if instruction.shape() == Some(Shape::Control) { after.max(next) } else { after };
            lines.resize(line_at(point) as usize, ChartLine { pattern: Some(ADDRESS), pressure: before });
            lines.push(ChartLine { pattern: Some(instruction.pattern), pressure: after });
        }
    }
    lines.push(ChartLine::default());

    let mut ranges: Vec<LiveRange> = Vec::new();
    let all = liveness.map_or(&[][..], |(ranges, _)| ranges);
    for own in all.chunk_by(|left, right| left.0.temporary() == right.0.temporary()) {
        let temporary = own[0].0.temporary();
        let (value, (register, components)) = (machine.temporaries[temporary], allocation.homes[temporary]);
        let mut own: Vec<_> = own
            .iter()
            .map(|(variable, it)| ([it.start, it.end - 1].map(line_at), variable.component()))
            .collect();
        sort_by_key(&mut own, |&([first, last], _)| u64::from(first) << 32 | u64::from(last));
        ranges.extend(own.chunk_by(|left, right| left.0 == right.0).map(|alike| LiveRange {
            first_line: alike[0].0[0],
            last_line: alike[0].0[1],
            register: first_register + register as u32,
            components: alike.iter().fold(0, |mask, &(_, component)| mask | 1 << components[component]),
            name: module.name(value).unwrap_or_default().to_owned(),
            source: module[value].span,
        }));
    }
    join(&mut ranges);
    Snapshot { listing, size, remarks, chart: Chart { lines, ranges } }
}

/// Makes one range of those in which a variable stays in one place, and puts all in order.
fn join(ranges: &mut Vec<LiveRange>) {
    let place = |range: &LiveRange| u64::from(range.register) << 4 | u64::from(range.components);
    sort_by_key(ranges, |range| place(range) << 32 | u64::from(range.first_line));
    ranges.dedup_by(|later, earlier| {
        let is_same =
            later.name == earlier.name && (!later.name.is_empty() || later.source == earlier.source);
        let goes_on = is_same && place(later) == place(earlier) && later.first_line <= earlier.last_line + 1;
        if goes_on {
            earlier.last_line = earlier.last_line.max(later.last_line);
        }
        goes_on
    });
    sort_by_key(ranges, |range| range.first_line.into());
}

/// The number of components that are in use at each point.
fn pressures(machine: &Machine, groups: Option<&Groups>) -> Vec<u32> {
    let mut counts = vec![0_u32; machine.code.len() * 2 + 1];
    let slots = groups.into_iter().flat_map(Groups::roots).flat_map(|(_, group)| &group.slots);
    for segment in slots.flat_map(|slot| &slot.segments) {
        counts[segment.start as usize] = counts[segment.start as usize].wrapping_add(1);
        counts[segment.end as usize] = counts[segment.end as usize].wrapping_sub(1);
    }
    (1..counts.len()).for_each(|point| counts[point] = counts[point].wrapping_add(counts[point - 1]));
    counts
}
