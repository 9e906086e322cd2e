//! The trained model, which gives the probability that each block is content. `tests/extraction/train.py` makes it.
//!
//! It was trained on the development set of WCXB, by Murrough Foley (CC BY 4.0), and on pages of Scrapinghub's
//! article-extraction-benchmark (MIT).

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use super::features::{Features, Totals, ratio};

pub static MODEL: LazyLock<Model> =
    LazyLock::new(|| serde_json::from_str(include_str!("model.json")).expect("a test reads it"));

/// A linear model of the words gives a first opinion. Boosted trees then revise it, knowing the first opinions
/// about the block's surroundings.
#[derive(Deserialize)]
pub struct Model {
    /// How many numbers the trees expect for a block.
    inputs: usize,
    bias: f32,
    /// The weights are in these units, so that they can be small integers.
    unit: f32,
    weights: Vec<i8>,
    trees: Vec<DecisionTree>,
}

/// A split is the input's index, the highest value that goes left, and the two children. A negative child `n` is the
/// leaf `!n`.
#[derive(Deserialize)]
struct DecisionTree {
    splits: Vec<(usize, f32, i16, i16)>,
    leaves: Vec<f32>,
}

impl Model {
    pub fn predict(&self, blocks: &[Features]) -> Vec<f32> {
        let score = |tokens: &Vec<u32>| {
            let sum: f32 = tokens.iter().map(|token| f32::from(self.weights[*token as usize])).sum();
            sum * self.unit / (tokens.len().max(1) as f32).sqrt()
        };
        let scores: Vec<[f32; 4]> = blocks.iter().map(|block| block.tokens.each_ref().map(score)).collect();
        let first: Vec<f32> = scores.iter().map(|scores| sigmoid(self.bias + scores.iter().sum::<f32>())).collect();
        let revised = blocks.iter().zip(&scores).zip(pooled(blocks, &first)).map(|((block, scores), pooled)| {
            let inputs = [&block.values, &scores[..], &pooled].concat();
            debug_assert_eq!(inputs.len(), self.inputs, "the features have changed, so train the model again");
            sigmoid(self.trees.iter().map(|tree| tree.evaluate(&inputs)).sum())
        });
        revised.collect()
    }
}

/// For each block: the mean opinion of the blocks with its path, and for each of its surroundings the mean opinion and
/// the share of the page's content. `pooled` in `train.py` must agree with this.
fn pooled<'a>(blocks: &'a [Features], opinions: &[f32]) -> impl Iterator<Item = Vec<f32>> + use<'a> {
    let weights = Totals::of(blocks.iter().map(|block| block.weight));
    let content = Totals::of(blocks.iter().zip(opinions).map(|(block, opinion)| block.weight * opinion));
    let mut paths: HashMap<u32, (f32, f32)> = HashMap::new();
    for (block, opinion) in blocks.iter().zip(opinions) {
        let path = paths.entry(block.path).or_default();
        *path = (path.0 + block.weight * opinion, path.1 + block.weight);
    }
    let page = content.over(&(0..blocks.len()));
    blocks.iter().map(move |block| {
        let ranges = block.surroundings.iter().map(|range| (content.over(range), weights.over(range)));
        let parts = [paths[&block.path]].into_iter().chain(ranges);
        parts.flat_map(|(content, weight)| [ratio(content, weight), ratio(content, page)]).collect()
    })
}

impl DecisionTree {
    fn evaluate(&self, inputs: &[f32]) -> f32 {
        let mut node = 0;
        while let Ok(split) = usize::try_from(node) {
            let (input, threshold, left, right) = self.splits[split];
            node = if inputs[input] <= threshold { left } else { right };
        }
        self.leaves[!node as usize]
    }
}

fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}
