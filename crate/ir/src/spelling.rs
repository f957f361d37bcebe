//! What SPIR-V's text calls each opcode and enumerant.

/// The names of one enum's values.
pub(crate) struct Names {
    /// For each run of consecutive numbers, the first and the position of its name.
    runs: &'static [(u16, u16)],
    /// Where each name starts in `text`, and where the last ends.
    bounds: &'static [u16],
    text: &'static str,
}

pub(crate) trait Spelt {
    const NAMES: &Names;
}

include!(concat!(env!("OUT_DIR"), "/spelling.rs"));

impl Names {
    /// The name of one of the enum's numbers. That of an opcode lacks `Op`.
    pub fn of(&self, number: u32) -> &'static str {
        let (first, position) = self.runs[self.runs.partition_point(|run| u32::from(run.0) <= number) - 1];
        let position = usize::from(position) + number as usize - usize::from(first);
        &self.text[self.bounds[position].into()..self.bounds[position + 1].into()]
    }
}

#[cfg(test)]
mod tests {
    use spirv::{Capability, Dim, Op};

    use super::Spelt;

    #[test]
    fn names_are_those_of_the_spirv_crate() {
        for number in 0..=u32::from(u16::MAX) {
            if let Some(op) = Op::from_u32(number) {
                assert_eq!(Op::NAMES.of(number), format!("{op:?}"));
            }
            if let Some(capability) = Capability::from_u32(number) {
                assert_eq!(Capability::NAMES.of(number), format!("{capability:?}"));
            }
        }
        assert_eq!(Dim::NAMES.of(Dim::Dim2D as u32), "2D");
    }
}
