//! `gen`: writes a random program. `fuzz` shares its flags.

use std::path::PathBuf;

use clap::Args;

use shaderlens_generate::{Budget, Feature, Features, Kind, Language, Options, generate};
use shaderlens_hunt::{Programs, link_of};
use shaderlens_share::url;

use crate::arguments::{SITE, choice};
use crate::destination::Destination;
use crate::failure::Failure;
use crate::{output, report, stages};

#[derive(Args)]
pub struct Generate {
    /// The number that decides the program
    #[arg(long, value_name = "N")]
    seed: u64,
    /// Write a link that holds the program with the values of its inputs, which `run` and `share` take as FILE
    #[arg(long)]
    link: bool,
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = SITE)]
    base_url: String,
    /// Write to this file, or with several shaders into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
}

// Which programs are generated.
#[derive(Args)]
#[command(next_help_heading = "Programs")]
pub struct ProgramFlags {
    /// An ES 3.00 fragment shader, all highp, whose only input is gl_FragCoord
    #[arg(long, conflicts_with_all = ["kind", "language"])]
    self_contained: bool,
    /// The stages [default: fragment; in a campaign, each in turn]
    #[arg(long, value_parser = choice(Kind::ALL, Kind::name))]
    kind: Option<Kind>,
    /// The GLSL [default: 300es, or 310es to compute; in a campaign, each that suits it]
    #[arg(long, value_name = "VERSION", value_parser = choice(Language::ALL, Language::name))]
    language: Option<Language>,
    /// About how many statements a program has, beside its declarations
    #[arg(long, value_name = "N", default_value_t = Budget::USUAL_SIZE)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=Budget::MOST.statements.into()))]
    size: u32,
    /// Use only these features
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = choice(Feature::ALL, Feature::name))]
    features: Option<Vec<Feature>>,
    /// Do without these features
    #[arg(long, value_name = "A,B", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = choice(Feature::ALL, Feature::name))]
    without: Vec<Feature>,
}

impl ProgramFlags {
    pub fn programs(&self) -> Result<Programs, Failure> {
        if self.kind == Some(Kind::Compute)
            && self.language.is_some_and(|language| language < Language::Es310)
        {
            return Err(Failure::Call(
                "a compute shader needs the language `310es`, `450` or `vulkan`".into(),
            ));
        }
        let features = self.features.as_ref().map_or(Features::ALL, |features| Features::NONE.with(features));
        let (kind, language, features) = (self.kind, self.language, features.without(&self.without));
        let programs = Programs { kind, language, size: self.size, features };
        if !self.self_contained {
            return Ok(programs);
        }
        let Options { kind, language, features: allowed, .. } = Options::self_contained();
        let excluded = Vec::from_iter(Feature::ALL.iter().copied().filter(|&feature| !allowed.has(feature)));
        Ok(Programs {
            kind: Some(kind),
            language: Some(language),
            features: features.without(&excluded),
            ..programs
        })
    }
}

pub fn run(arguments: &Generate) -> Result<(), Failure> {
    let program = generate(arguments.seed, &arguments.programs.programs()?.options());
    let path = arguments.output.as_deref();
    if arguments.link {
        let link = url(&arguments.base_url, &link_of(&program))? + "\n";
        return Destination::of_one(path).write(link.into_bytes(), &[]);
    }
    let destination = Destination::of_shaders(path, program.shaders.len())?;
    if !program.values.is_empty() || !program.textures.is_empty() {
        report::warning(
            "the program is defined only for the values of its inputs that `--link` gives with it",
        );
    }
    let files = program.shaders.iter().map(|shader| (shader.file_name(), shader.text.as_bytes()));
    match (destination.folder(), &program.shaders[..]) {
        (Some(folder), _) => {
            let files = files.map(|(name, text)| (folder.join(name), text.to_vec()));
            output::write(Some(folder), &Vec::from_iter(files), &[])
        }
        (None, [only]) => destination.write(only.text.clone().into_bytes(), &[]),
        (None, _) => destination.write(stages::titled("//", files), &[]),
    }
}
