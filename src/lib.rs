//! Long-term memory for AI agents.

mod text;
