//! The tools that a document declares through WebMCP, and the answers to calls of them. All of their text is the page's.

use std::collections::VecDeque;

use serde_json::Value;

const MAX_TOOLS: usize = 100;
const MAX_BYTES_PER_TOOL: usize = 32 << 10;
/// The page may call its own tools too, so ours need not be the latest answer.
const KEPT_ANSWERS: usize = 4;

#[derive(Clone)]
pub struct DeclaredTool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its input, or empty.
    pub schema: String,
    /// It fills in a form, and leaves it to the user to send that.
    pub only_fills_form: bool,
}

#[derive(Default)]
pub struct DeclaredTools(Vec<DeclaredTool>);

/// What a tool returned, or why it failed.
pub type ToolAnswer = Result<Value, String>;

/// It keeps answers only while a call waits for one.
#[derive(Default)]
pub struct ToolAnswers(Option<VecDeque<(String, ToolAnswer)>>);

impl DeclaredTools {
    pub fn all(&self) -> &[DeclaredTool] {
        &self.0
    }

    pub fn add(&mut self, tool: DeclaredTool) {
        self.remove(&tool.name);
        if self.0.len() < MAX_TOOLS
            && tool.name.len() + tool.description.len() + tool.schema.len() <= MAX_BYTES_PER_TOOL
        {
            self.0.push(tool);
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|tool| tool.name != name);
    }
}

impl ToolAnswers {
    pub fn expect(&mut self, is_expected: bool) {
        self.0 = is_expected.then(VecDeque::new);
    }

    pub fn add(&mut self, invocation: String, answer: ToolAnswer) {
        if let Some(answers) = &mut self.0 {
            answers.push_front((invocation, answer));
            answers.truncate(KEPT_ANSWERS);
        }
    }

    pub fn to(&self, invocation: &str) -> Option<&ToolAnswer> {
        self.0.iter().flatten().find(|(id, _)| id == invocation).map(|(_, answer)| answer)
    }
}
