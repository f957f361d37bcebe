//! A module's control-flow graphs, for the page to draw.

use serde::Serialize;
use shaderlens_base::Id as _;
use shaderlens_ir::{BlockId, Flow, Id, Module, Outline, Section};
use shaderlens_share::SourceRange;

use crate::SourceOffsets;

/// The control-flow graph of one function.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlowGraph {
    /// The function's name in the listing, without the `%`.
    name: String,
    /// The entry comes first, and every edge but a loop's back edge leads to a later block. Blocks refer to each
    /// other by their positions here.
    blocks: Vec<FlowBlock>,
}

/// A basic block.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct FlowBlock {
    /// Its label in the listing, without the `%`.
    name: String,
    /// The line of that label in the step's text, from 0. Its instructions follow, one to a line.
    line: u32,
    /// The number of instructions after the label.
    instructions: u32,
    /// The source of its last instruction that has one.
    range: Option<SourceRange>,
    /// The blocks that it branches to, each once. For a condition, the one for true is first.
    successors: Vec<u32>,
    /// The nearest other block that lies on every path to it.
    dominator: Option<u32>,
    /// For the header of a selection or a loop, the block at which that ends.
    merge: Option<u32>,
    /// For the header of a loop, where `continue` goes.
    continue_target: Option<u32>,
    is_reachable: bool,
}

/// A graph for each function.
pub fn graphs(module: &Module, offsets: &SourceOffsets) -> Vec<FlowGraph> {
    let reader = Reader { module, flow: Flow::new(module), outline: module.outline(), offsets };
    module.section(Section::Functions).map(|function| reader.graph(function)).collect()
}

struct Reader<'a> {
    module: &'a Module,
    flow: Flow,
    outline: Outline,
    offsets: &'a SourceOffsets,
}

impl Reader<'_> {
    fn graph(&self, function: Id) -> FlowGraph {
        // A function's blocks have consecutive numbers.
        let numbers = || self.module.blocks(function).filter_map(|label| self.flow.block(label));
        let first = numbers().min().map_or(0, BlockId::index);
        let blocks = (first..first + numbers().count()).map(BlockId::from_index);
        FlowGraph {
            name: self.outline.name(function).into(),
            blocks: blocks.map(|block| self.block(block, first)).collect(),
        }
    }

    fn block(&self, id: BlockId, first: usize) -> FlowBlock {
        let block = &self.flow[id];
        let position = |block: BlockId| (block.index() - first) as u32;
        let instructions = || self.module.children(block.label);
        FlowBlock {
            name: self.outline.name(block.label).into(),
            line: self.outline.line(block.label),
            instructions: instructions().count() as u32,
            range: instructions().filter_map(|id| self.offsets.range(self.module[id].span)).last(),
            successors: self.flow.successors(id).iter().copied().map(position).collect(),
            dominator: block.dominator.map(position),
            merge: block.merge.map(position),
            continue_target: block.continue_target.map(position),
            is_reachable: block.is_reachable,
        }
    }
}

#[cfg(test)]
mod tests {

    use shaderlens_base::Stage;
    use shaderlens_driver::{File, Format, Host, Options, Request, compile_with};

    use super::*;

    #[test]
    fn blocks_have_their_lines_edges_and_dominators() {
        let text = "uniform highp float x;
            highp float f() { if (x > 0.0) return 1.0; return 2.0; }
            void main() { for (int i = 0; i < 4; i++) gl_FragColor += f(); }";
        let options = Options { format: Some(Format::Spirv), ..Options::default() };
        let request = Request { files: vec![File::shader("a.frag", text, Stage::Fragment)], options };
        let host = Host::untimed();
        let compilation = compile_with(&request, host).unwrap();
        let shader = &compilation.shaders[0];
        let module = shader.module_at(shader.steps.len() - 1).unwrap();
        let graphs = graphs(module, &SourceOffsets::new(&request, &compilation.sources));
        let listing = module.to_listing().text;
        let lines: Vec<_> = listing.lines().map(str::trim).collect();
        for block in graphs.iter().flat_map(|graph| &graph.blocks) {
            assert_eq!(lines[block.line as usize], format!("%{} = OpLabel", block.name));
            let after = lines[(block.line + block.instructions + 1) as usize];
            assert!(after.ends_with("OpLabel") || after == "OpFunctionEnd", "{after}");
        }
        let blocks = |name: &str| &graphs.iter().find(|graph| graph.name == name).unwrap().blocks;
        let shape = blocks("f").iter().map(|block| (block.successors.clone(), block.dominator, block.merge));
        let expected = [(vec![1, 2], None, Some(2)), (vec![], Some(0), None), (vec![], Some(0), None)];
        assert_eq!(shape.collect::<Vec<_>>(), expected);
        let latch = blocks("main")[1].continue_target.unwrap();
        assert_eq!(blocks("main")[latch as usize].successors, [1]);
    }
}
