//! The interpreter's picture, a band at a time.

use shaderlens_interpret::{self as interpret, Invocation, Job, Outcome};

use crate::compiled::{Compiled, borrowed};
use crate::scene::Setup;
use crate::types::{Bytes, Finding, Picture, Refusal};

/// A picture in progress.
pub struct Drawing {
    pub step: usize,
    size: [u32; 2],
    job: Job,
    /// The parts that are done, and what they gave.
    done: u32,
    outcome: Outcome,
}

impl Drawing {
    pub fn new(compiled: &Compiled, setup: &Setup, step: usize) -> Result<Self, Refusal> {
        let job = setup
            .job_for(&borrowed(&compiled.modules(step)?), &setup.settings)
            .map_err(compiled.refusal())?;
        Ok(Self {
            step,
            size: [setup.scene.width, setup.scene.height],
            job,
            done: 0,
            outcome: Outcome::default(),
        })
    }

    /// Works until `is_late`, but always does something. Gives the picture once it is whole.
    pub fn advance(
        &mut self,
        compiled: &Compiled,
        is_late: &dyn Fn() -> bool,
    ) -> Result<Option<Picture>, Refusal> {
        while self.done < self.job.parts() {
            let part = self.job.run_parts(self.done..self.done + 1).map_err(compiled.refusal())?;
            if self.done == 0 {
                self.outcome = part;
            } else {
                self.outcome.append(part);
            }
            self.done += 1;
            if self.done < self.job.parts() && is_late() {
                return Ok(None);
            }
        }
        Ok(Some(Picture {
            width: self.size[0],
            height: self.size[1],
            rgba: Bytes(self.outcome.rgba8()),
            findings: self.outcome.findings.iter().map(|found| finding(compiled, found)).collect(),
        }))
    }
}

fn finding(compiled: &Compiled, finding: &interpret::Finding) -> Finding {
    Finding {
        message: finding.cause.to_string(),
        range: compiled.offsets.range(finding.span),
        effect: finding.reached.map(|(sink, _)| sink.name()),
        effect_range: finding.reached.and_then(|(_, span)| compiled.offsets.range(span)),
        pixel: match finding.invocation {
            Invocation::Pixel(pixel) => Some(pixel),
            _ => None,
        },
    }
}
