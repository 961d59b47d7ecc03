//! `ppartc lsp`

use std::process::ExitCode;

use ppart_lsp::Ending;

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
    /// Changes nothing; some editors pass it. The server ends when the editor's end of its input closes
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<u32>,
}

/// The protocol sets the exit status: 0 after a `shutdown`, and otherwise 1.
pub fn run() -> ExitCode {
    match ppart_lsp::serve_stdio() {
        Ok(Ending::Orderly) => ExitCode::SUCCESS,
        Ok(Ending::Abrupt) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: the connection to the editor failed, so restart the server: {error}");
            ExitCode::FAILURE
        }
    }
}
