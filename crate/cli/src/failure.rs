//! The ways in which a command fails, and their exit statuses.

use std::process::ExitCode;

use shaderlens_driver::RequestError;
use shaderlens_share::LinkError;

use crate::report;

/// Why a command did not do its work.
pub enum Failure {
    /// The shaders have errors, which were shown.
    Shaders,
    /// Some other input is at fault.
    Input(String),
    /// The call is at fault: its flags, or the paths that it names.
    Call(String),
}

impl Failure {
    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        if let Self::Input(message) | Self::Call(message) = &self {
            report::error(message);
        }
        ExitCode::from(if matches!(self, Self::Call(_)) { 2 } else { 1 })
    }
}

impl From<RequestError> for Failure {
    fn from(error: RequestError) -> Self {
        Self::Call(error.0)
    }
}

impl From<LinkError> for Failure {
    fn from(error: LinkError) -> Self {
        Self::Input(error.to_string())
    }
}
