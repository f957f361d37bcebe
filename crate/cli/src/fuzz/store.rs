//! The campaign's folder. Each name in it follows from what it holds, so the folders of several machines can be
//! copied together.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use shaderlens_base::split_mix;
use shaderlens_hunt::{Campaign, Finding, Report};

use super::Fuzz;
use super::ledger::{Ledger, Saved};
use crate::failure::Failure;
use crate::{output, report};

/// The group of the findings whose reduction was interrupted. Each moves on when the campaign does.
pub const INTERRUPTED: &str = "interrupted";

/// The most characters of a group's phrase in the name of its folder.
const LONGEST: usize = 60;

pub struct Store {
    pub folder: PathBuf,
    /// Whether this run makes that folder.
    is_new: bool,
    /// What tells this campaign's files from those of one with other settings.
    tag: String,
    ledger: PathBuf,
    site: String,
    against: Option<String>,
}

fn tag(text: &str) -> String {
    format!("{:06x}", text.bytes().fold(0, |hash, byte| split_mix(&mut (hash ^ u64::from(byte)))) >> 40)
}

impl Store {
    /// The store, and the ledger of the same campaign if that was left unfinished, or else a new one.
    pub fn open(arguments: &Fuzz, campaign: &Campaign) -> Result<(Self, Ledger), Failure> {
        let Fuzz { seeds, against, output: folder, base_url, .. } = arguments;
        let settings = serde_json::json!({
            "programs": campaign.programs.flags().trim(),
            "mutations": campaign.mutations,
            "options": campaign.options,
            "against": against,
        });
        let tag = tag(&settings.to_string());
        let path = folder.join(format!("campaign-{tag}-{}-{}.json", seeds.start, seeds.end));
        let earlier = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(report::describe(&error)),
            Ok(bytes) => Ledger::read(&bytes).map(Some),
        };
        let earlier = earlier
            .map_err(|reason| Failure::Call(format!("cannot go on from `{}`: {reason}", path.display())))?;
        let unfinished =
            earlier.filter(|it| !it.is_finished() && it.settings == settings && it.seeds == *seeds);
        let store = Self {
            folder: folder.clone(),
            is_new: !folder.exists(),
            tag,
            ledger: path,
            site: base_url.clone(),
            against: against.clone(),
        };
        Ok((store, unfinished.unwrap_or_else(|| Ledger::new(settings, seeds.clone()))))
    }

    /// A finished campaign that has found nothing leaves nothing.
    pub fn write(&self, ledger: &Ledger) -> Result<(), Failure> {
        if ledger.is_finished() && ledger.groups.is_empty() {
            let _ = fs::remove_file(&self.ledger);
            if self.is_new {
                let _ = fs::remove_dir(&self.folder);
            }
            return Ok(());
        }
        let json = serde_json::to_vec_pretty(ledger).map_err(|error| Failure::Call(error.to_string()))?;
        output::write(Some(&self.folder), &[(self.ledger.clone(), json)], &[])
    }

    fn place(&self, group: &str, seed: u64) -> String {
        let words = group.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = Vec::from_iter(words).join("-").to_lowercase();
        if name.len() > LONGEST {
            name = format!("{}-{}", name[..LONGEST].trim_end_matches('-'), tag(group));
        }
        format!("{name}/seed-{seed}-{}", self.tag)
    }

    /// Writes a finding's shaders, its link and its report.
    pub fn save(&self, finding: &Finding, group: &str) -> Result<Saved, Failure> {
        let platform = Some(format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH));
        let report = Report { against: self.against.clone(), platform, ..Report::of(finding, &self.site) };
        let program = &finding.link.program;
        let shaders = program.files.iter().map(|file| (file.name.as_str(), Some(file.text.clone())));
        let others = [
            ("report.md", Some(report.to_string())),
            ("link.txt", report.url().map(|url| url + "\n")),
            ("recipe.json", program.options.recipe.clone()),
        ];
        let place = self.place(group, finding.seed);
        let folder = self.folder.join(&place);
        let files =
            shaders.chain(others).filter_map(|(name, text)| Some((folder.join(name), text?.into_bytes())));
        output::write(Some(&folder), &Vec::from_iter(files), &[])?;
        Ok(Saved { lines: finding.lines(), folder: place })
    }

    /// Removes what an interrupted reduction of `seed` has left, now that there is better.
    pub fn forget_interrupted(&self, seed: u64) {
        let folder = self.folder.join(self.place(INTERRUPTED, seed));
        let _ = fs::remove_dir_all(folder).and_then(|()| fs::remove_dir(self.folder.join(INTERRUPTED)));
    }
}
