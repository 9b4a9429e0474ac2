//! The conversations, and one of them with what the agent did and what was remembered of it.

use askama::Template;
use axum::response::Response;
use jiff::civil::Date;
use otolith::internal::{ConversationDay, Role, Said, project_title};
use otolith::{ErrorKind, Result};

use crate::web::choice::Choice;
use crate::web::page::{Page, Pager, redirect, render};
use crate::web::{markdown, words};

const DAYS_IN_A_PAGE: usize = 10;
const MESSAGES_IN_A_PAGE: usize = 200;

#[derive(Template)]
#[template(path = "conversations.html")]
struct List<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    days: Vec<&'a [ConversationDay]>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "conversation.html")]
struct Conversation<'a> {
    page: &'a Page,
    talk: ConversationDay,
    messages: Vec<ShownMessage>,
    /// The days before and after on which it went on, each with its address.
    other_days: Vec<(Date, String)>,
    pager: Pager,
}

struct ShownMessage {
    said: Said,
    is_chosen: bool,
    /// For a list of what the agent did: each step's deed, in English, and its HTML.
    steps: Vec<(String, String)>,
    /// The ID and text of each memory that was made from it.
    memories: Vec<(String, String)>,
}

pub fn list(page: &Page) -> Result<Response> {
    let (talks, has_more) =
        page.workspace.talks(page.filter()?, page.window(DAYS_IN_A_PAGE), &page.now)?;
    render(&List {
        page,
        choices: Vec::from_iter(Choice::of_projects(page)?),
        days: talks.chunk_by(|a, b| a.day == b.day).collect(),
        pager: page.pager(page.number(), has_more),
    })
}

pub fn show(page: &Page) -> Result<Response> {
    let (path, line) = (page.get("path"), page.get("line").parse().unwrap_or(0));
    let transcript = match page.workspace.transcript(path, line, &page.now) {
        // A chat that was saved in a note has speakers too.
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return redirect(&page.to_line(path, &line));
        }
        found => found?,
    };
    let (talk, chosen) = (transcript.talk, transcript.chosen);
    let number = page.given("page").map_or(chosen / MESSAGES_IN_A_PAGE, |_| page.number());
    let pager = page.pager(number, transcript.messages.len() > (number + 1) * MESSAGES_IN_A_PAGE);
    let step = |line: &str| {
        let line = line.trim_start_matches("- ");
        let (deed, rest) = line.split_once(' ').unwrap_or(("", line));
        (deed.to_string(), markdown::inline(page, rest, ""))
    };
    let message = |(at, (said, memories)): (usize, (Said, _))| ShownMessage {
        steps: said.text.lines().filter(|_| said.role == Role::Actions).map(step).collect(),
        is_chosen: at == chosen && at > 0,
        said,
        memories,
    };
    let messages = transcript.messages.into_iter().enumerate().skip(number * MESSAGES_IN_A_PAGE);
    let days = &transcript.days;
    let near = [days.range(..talk.day).next_back(), days.iter().find(|(day, _)| **day > talk.day)];
    let address =
        |(day, (path, line)): (&Date, &(String, usize))| (*day, page.to_message(path, line));
    render(&Conversation {
        page,
        messages: messages.take(MESSAGES_IN_A_PAGE).map(message).collect(),
        other_days: near.into_iter().flatten().map(address).collect(),
        talk,
        pager,
    })
}
