//! Fits a vertex shader's outputs to the fragment shader's inputs. It is no pass, since it takes two modules.
//!
//! WebGPU wants both sides to be interpolated alike, where GLSL lets the fragment shader decide. Direct3D matches the
//! two by their order, so an output that is not read would shift those after it.

use shaderlens_ir::Module;
use shaderlens_opt::{Editor, Query};
use spirv::{Decoration, StorageClass};

use crate::support::global::{drop_decorations, redeclare, update_chains};

const INTERPOLATION: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

/// Gives each output of `vertex` the interpolation of its input in `fragment`, or makes it private if it has none.
/// Both have been through all the passes.
pub fn match_stages(vertex: &mut Editor<'_>, fragment: &Module) {
    let inputs = fragment.variables(&[StorageClass::Input]);
    for output in vertex.variables(&[StorageClass::Output]) {
        let Some(location) = vertex.setting(output, None, Decoration::Location) else { continue };
        let input = inputs
            .iter()
            .find(|&&input| fragment.setting(input, None, Decoration::Location) == Some(location));
        drop_decorations(vertex, output, &|each| input.is_none() || INTERPOLATION.contains(&each));
        match input {
            Some(&input) => {
                let wanted = INTERPOLATION.into_iter().filter(|&each| fragment.has(input, None, each));
                wanted.for_each(|each| vertex.decorate(output, None, each, None));
            }
            None => {
                let ty = vertex.target_of(output);
                redeclare(vertex, output, StorageClass::Private, ty);
            }
        }
    }
    update_chains(vertex);
}
