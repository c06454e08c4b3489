//! Shell completions and the man page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;
use super::exit::Exit;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  pusher completions bash > ~/.local/share/bash-completion/completions/pusher")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  pusher man | man -l -")]
pub struct ManArgs {}

pub fn completions(args: &CompletionsArgs) -> io::Result<Exit> {
    // The generator panics on a write error, so it does not get standard output itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pusher", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}

/// One page, with a section for each command.
pub fn man(_: &ManArgs) -> io::Result<Exit> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let top = Man::new(root.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_extra_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH DESCRIPTION");
    for command in root.get_subcommands() {
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        man.render_extra_section(&mut section)?;
        page += &format!(".SH \"PUSHER {}\"\n", command.get_name().to_uppercase());
        page +=
            &String::from_utf8_lossy(&section).replace(".SH EXTRA", ".PP").replace(".SH ", ".SS ");
    }
    io::stdout().write_all(page.as_bytes())?;
    Ok(Exit::Success)
}
