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
        let parts = &plan.nodes[node.index];
        let instances = if parts.is_empty() { 0 } else { Instances::of(node)?.count };
        let thin = parts.clone().filter(|&part| plan.is_thin(part)).count();
        tree.add_node(depth, name, extras, ((parts.len() - thin) * instances) as u32)?;
        tree.add_thin_objects((thin * instances) as u32);
        Ok(())
    })?;
    Ok(tree.finish())
}
