//! The instructions that read and write images.

use shaderlens_ir::{Id, Operand};
use spirv::{Dim, Op};

use super::instruction::Call;
use super::signature::within;
use super::types::Class;
use super::{Validator, Verdict, require};

impl Validator<'_> {
    pub(super) fn image(&self, op: Op, call: Call<'_>) -> Verdict {
        use Op::*;
        let module = self.module;
        let is_sparse =
            within(op, ImageSparseSampleImplicitLod, ImageSparseDrefGather) || op == ImageSparseRead;
        if !is_sparse
            && !within(op, ImageSampleImplicitLod, ImageWrite)
            && !matches!(op, ImageQueryLod | ImageTexelPointer)
        {
            return Ok(());
        }
        let mut ids = call.ids();
        let image =
            ids.next().and_then(|image| self.image_type(module[image].ty?)).ok_or("needs an image")?;
        let (needed, given) =
            (self.coordinates(op, image), ids.next().map_or(0, |it| self.shape_of(it).rows));
        if given < needed {
            return Err(format!("needs {needed} coordinates for this image, and has {given}"));
        }
        let is_offsets = |it: Id| module[it].ty.is_some_and(|ty| module[ty].op == TypeArray);
        let is_number = |it: Id| self.shape_of(it).columns == 1 && self.shape_of(it).class != Class::Bool;
        require(ids.all(|it| is_number(it) || is_offsets(it)), "needs numbers as its image operands")?;
        let has_code = self.pair(call.result).is_some_and(|[code, texel]| {
            let shapes = code.zip(texel).map(|(code, texel)| (self.shapes[code], self.shapes[texel]));
            shapes
                .is_some_and(|(code, texel)| code.class == Class::Int && code.rows == 1 && texel.columns == 1)
        });
        require(!is_sparse || has_code, "needs a struct of an integer and a texel as its result")
    }

    /// The image type that `ty` is, combines with a sampler, or points to.
    fn image_type(&self, ty: Id) -> Option<Id> {
        let module = self.module;
        let inner = module.operand_ids(ty).next().filter(|_| module[ty].op != Op::TypeImage);
        Some(inner.unwrap_or(ty)).filter(|&image| module[image].op == Op::TypeImage)
    }

    /// The fewest coordinates that `op` takes.
    fn coordinates(&self, op: Op, image: Id) -> u8 {
        use Op::*;
        let [_, dim, _, arrayed, ..] = *self.module.operands(image) else { return 0 };
        let is_stored = matches!(op, ImageRead | ImageWrite | ImageSparseRead | ImageTexelPointer);
        let in_layer = match dim {
            // The face is counted with the layer.
            Operand::Dim(Dim::DimCube) if is_stored => return 3,
            Operand::Dim(Dim::Dim3D | Dim::DimCube) => 3,
            Operand::Dim(Dim::Dim2D | Dim::DimRect | Dim::DimSubpassData) => 2,
            _ => 1,
        };
        let is_projective = within(op, ImageSampleProjImplicitLod, ImageSampleProjDrefExplicitLod);
        in_layer + u8::from(is_projective || arrayed == Operand::Literal(1) && op != ImageQueryLod)
    }
}
