//! The nodes as a scene keeps them: names, extras, and which objects are whose.

use super::document::Document;
use super::nodes::{self, Instances};
use super::plan::Plan;
use crate::error::Result;
use crate::memory;
use crate::scene::{NodeTree, NodeTreeBuilder};

pub fn read<'a>(document: &'a Document<'a>, plan: &Plan) -> Result<NodeTree> {
    let mut tree = NodeTreeBuilder::default();
    let mut texts = memory::filled(None, document.root.nodes.len())?;
    nodes::walk(document, &mut |node, depth| {
        let (name, extras) = match texts[node.index] {
            Some(known) => known,
            None => {
                let name = tree.add_text(&nodes::name(node, !plan.nodes[node.index].is_empty())?)?;
                *texts[node.index].insert((name, tree.add_text(node.json.extras.0)?))
            }
        };
        let primitives = plan.nodes[node.index].len();
        let objects = if primitives == 0 { 0 } else { primitives * Instances::of(node)?.count };
        tree.add_node(depth, name, extras, objects as u32)
    })?;
    Ok(tree.finish())
}
