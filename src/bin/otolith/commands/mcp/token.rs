use otolith::Result;
use otolith::internal::Token;
use serde_json::json;

use crate::app::App;
use crate::mcp::http::describe_token;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a token, and show it this once
    Add {
        /// What the audit log calls it, such as laptop
        name: String,
        /// The profile that its holder gets
        #[arg(long = "as", value_name = "PROFILE", default_value = "owner")]
        holder: String,
    },
    /// Show each token's name and profile
    List,
    /// End a token, in a running server too
    Revoke {
        /// Its name, or the token itself
        name: String,
    },
}

pub fn run(action: Action, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    match action {
        Action::Add { name, holder } => {
            app.answer(&workspace.add_token(&name, &holder, &now)?, describe_token)
        }
        Action::List => {
            let tokens = workspace.list_tokens()?;
            let line = |Token { name, profile, made, .. }: &Token| {
                t!(
                    "{name} {profile} made {day}\n",
                    name = format!("{name:<16}"),
                    profile = format!("{profile:<10}"),
                    day = now.time_zone().to_datetime(*made).date()
                )
            };
            app.answer(&json!({ "tokens": tokens }), |_| match tokens.is_empty() {
                true => t!("No tokens.").into(),
                false => tokens.iter().map(line).collect(),
            })
        }
        Action::Revoke { name } => {
            let token = workspace.revoke_token(&name, &now)?;
            app.answer(&json!({ "revoked": token }), |_| {
                t!("Revoked the token {name:?}.", name = token.name)
            })
        }
    }
}
