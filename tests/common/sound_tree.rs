//! A structural check of a tree.

use raypick::bvh::{Child, Items, MAX_DEPTH, Tree, union_of_items};
use raypick::geom::Aabb;

/// Checks that each item is in exactly one leaf, each node has one parent, and each box holds all that is below it.
pub fn validate(tree: &Tree, items: &dyn Items) -> Result<(), String> {
    let mut item_uses = vec![0; items.count()];
    let mut node_uses = vec![0; tree.nodes().len()];
    if !tree.nodes().is_empty() {
        let bounds = validate_below(tree, Child::ROOT, 1, items, &mut item_uses, &mut node_uses)?;
        if bounds.widen() != tree.bounds().widen() {
            return Err(format!("the tree's bounds are {:?}, not {bounds:?}", tree.bounds()));
        }
    }
    for (kind, uses) in [("item", item_uses), ("node", node_uses)] {
        if let Some(index) = uses.iter().position(|&count| count != 1) {
            return Err(format!("{kind} {index} is used {} times", uses[index]));
        }
    }
    Ok(())
}

fn validate_below(
    tree: &Tree,
    child: Child,
    depth: usize,
    items: &dyn Items,
    item_uses: &mut [u32],
    node_uses: &mut [u32],
) -> Result<Aabb, String> {
    if child.is_leaf() {
        let leaf = &tree.order()[child.items()];
        leaf.iter().for_each(|&item| item_uses[item as usize] += 1);
        return Ok(union_of_items(items, leaf));
    }
    let (index, node) = (child.index(), &tree.nodes()[child.index()]);
    if depth > MAX_DEPTH {
        return Err(format!("node {index} is at depth {depth}"));
    }
    node_uses[index] += 1;
    let mut whole = Aabb::EMPTY;
    for (child, stored) in node.children.into_iter().zip(node.boxes()) {
        let actual = match child {
            Child::NONE => Aabb::EMPTY,
            _ => validate_below(tree, child, depth + 1, items, item_uses, node_uses)?,
        };
        if stored.union(actual).widen() != stored.widen() || stored.is_empty() != actual.is_empty() {
            return Err(format!("node {index} stores {stored:?} for a child of {actual:?}"));
        }
        whole = whole.union(actual);
    }
    Ok(whole)
}
