//! "Report a bug": all that someone else needs to see a fault, as Markdown.
//!
//! Whatever a user or another program wrote stands in a code span or a fence that it cannot close.

use std::fmt::{self, Write};

use shaderlens_driver::VERSION;
use shaderlens_share::{Link, url};

use crate::Finding;

/// What is reported. Any program can be, and all but the link may be left empty.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The program.
    pub link: Link,
    /// The address of the page.
    pub site: String,
    /// What goes wrong.
    pub problem: Option<String>,
    /// The first pass at fault.
    pub pass: Option<String>,
    /// The GPU and its driver.
    pub gpu: Option<String>,
    /// The browser, or the operating system.
    pub platform: Option<String>,
    /// The command of another compiler that was tested.
    pub against: Option<String>,
    /// The command that generates the program as it was before it was reduced.
    pub origin: Option<String>,
}

impl Report {
    /// The report on a finding.
    pub fn of(finding: &Finding, site: &str) -> Self {
        let Finding { seed, programs, fault, link, .. } = finding;
        Self {
            link: link.clone(),
            site: site.into(),
            problem: Some(format!("{}: {}", fault.symptom, fault.message)),
            pass: fault.pass.clone(),
            origin: Some(format!("shaderlens gen --seed {seed}{}", programs.flags())),
            ..Self::default()
        }
    }

    /// The address that opens the program, unless that is too large for a link.
    pub fn url(&self) -> Option<String> {
        url(&self.site, &self.link).ok()
    }
}

/// It displays as Markdown.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.iter().try_for_each(|problem| writeln!(f, "{}", fenced("text", problem)))?;
        match self.url() {
            Some(url) => writeln!(f, "[Open it in shaderlens](<{}>)\n", destination(&url))?,
            None => writeln!(f, "The program is too large for a link.\n")?,
        }
        let earlier = self.link.compiler.as_ref().filter(|version| *version != VERSION);
        let facts = [
            ("First pass at fault", self.pass.as_ref()),
            ("shaderlens", Some(&VERSION.to_owned())),
            ("The link was made by", earlier),
            ("Platform", self.platform.as_ref()),
            ("GPU", self.gpu.as_ref()),
            ("Tested against", self.against.as_ref()),
            ("Reduced from", self.origin.as_ref()),
        ];
        for (name, fact) in facts {
            fact.into_iter().try_for_each(|fact| writeln!(f, "- {name}: {}", span(fact)))?;
        }
        for file in &self.link.program.files {
            let extension = file.name.rsplit('.').next();
            let language = extension.filter(|it| ["wgsl", "spvasm"].contains(it)).unwrap_or("glsl");
            write!(f, "\n{}\n\n{}", span(&file.name), fenced(language, &file.text))?;
        }
        let inputs = inputs(&self.link);
        if !inputs.is_empty() {
            write!(f, "\nInputs:\n\n{}", fenced("text", &inputs))?;
        }
        match self.link.program.command_line() {
            Ok(command) => write!(f, "\nCommand line:\n\n{}", fenced("sh", &command)),
            Err(_) => Ok(()),
        }
    }
}

/// A line for each value that is short enough to read. The link has the rest.
fn inputs(link: &Link) -> String {
    const MOST_NUMBERS: usize = 16;
    let mut lines = String::new();
    for value in &link.preview.values {
        let numbers = Vec::from_iter(value.numbers.iter().map(f64::to_string));
        let shown = if numbers.len() > MOST_NUMBERS { "see the link".into() } else { numbers.join(", ") };
        writeln!(lines, "{} = {shown}", value.name).ok();
    }
    lines.extend(link.preview.textures.iter().map(|texture| format!("{} = see the link\n", texture.name)));
    lines
}

/// More backquotes than `text` has in a row, and at least `least`.
fn backquotes(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backquotes(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn span(text: &str) -> String {
    let (quote, space) = (backquotes(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{quote}{space}{}{space}{quote}", text.replace(char::is_control, " "))
}

/// `url` as it may stand between angle brackets.
fn destination(url: &str) -> String {
    url.replace(char::is_control, "").replace('\\', "%5C").replace('<', "%3C").replace('>', "%3E")
}
