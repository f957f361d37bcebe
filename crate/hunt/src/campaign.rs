//! What a campaign tries, and on what.

use shaderlens_driver::{Format, RequestError};
use shaderlens_generate::{self as generate, Budget, Feature, Features, Kind, Language, Random};
use shaderlens_share::{Options, Program};

/// What is tested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Opponent {
    /// This compiler's own passes.
    #[default]
    Passes,
    /// Another compiler. It gets our output if the options name a format, and otherwise the source.
    Compiler,
    /// A GPU that draws the source, or our output if the options name a format.
    Gpu,
}

/// Which programs are generated. Where there is no choice of kind or language, seeds differ in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Programs {
    /// Their stages.
    pub kind: Option<Kind>,
    /// Their GLSL.
    pub language: Option<Language>,
    /// About how many statements each has.
    pub size: u32,
    /// What they may use.
    pub features: Features,
}

/// All that decides what happens to a seed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Campaign {
    /// What is generated.
    pub programs: Programs,
    /// The steps by which each program's module is mutated for a second trial, or zero for none.
    pub mutations: usize,
    /// How each is compiled. Our own passes are tried on the way to SPIR-V unless this names another format.
    pub options: Options,
    /// What is tested.
    pub opponent: Opponent,
}

impl Default for Programs {
    fn default() -> Self {
        Self { kind: None, language: None, size: Budget::USUAL_SIZE, features: Features::ALL }
    }
}

impl Programs {
    /// The flags of `gen` and `fuzz` that choose these, each after a space.
    pub fn flags(&self) -> String {
        let names = |is_had| {
            Feature::ALL.iter().filter(move |&&it| self.features.has(it) == is_had).map(|it| it.name())
        };
        let (had, lacked) = (Vec::from_iter(names(true)), Vec::from_iter(names(false)));
        let features =
            if had.len() < lacked.len() && !had.is_empty() { ("features", had) } else { ("without", lacked) };
        let flags = [
            self.kind.map(|kind| format!(" --kind {kind}")),
            self.language.map(|language| format!(" --language {language}")),
            (self.size != Budget::USUAL_SIZE).then(|| format!(" --size {}", self.size)),
            (!features.1.is_empty()).then(|| format!(" --{} {}", features.0, features.1.join(","))),
        ];
        flags.into_iter().flatten().collect()
    }

    /// What the generator is asked for. Without a kind it is a fragment shader, in the usual language of its kind.
    pub fn options(&self) -> generate::Options {
        let usual = generate::Options::new(self.kind.unwrap_or(Kind::Fragment));
        let language = self.language.unwrap_or(usual.language);
        generate::Options { language, budget: Budget::of_size(self.size), features: self.features, ..usual }
    }
}

impl Campaign {
    /// Refuses options that no program could be compiled with.
    pub fn check(&self) -> Result<(), RequestError> {
        if self.opponent == Opponent::Gpu && self.programs.kind == Some(Kind::Compute) {
            return Err(RequestError(
                "a GPU is tested by its pictures, and a compute shader draws none".into(),
            ));
        }
        if !self.options.constants.is_empty() {
            return Err(RequestError("generated programs have no specialisation constants to fix".into()));
        }
        let options = self.compile_options();
        let format = options.to.as_deref().and_then(Format::from_name);
        if let Some(format @ (Format::Preprocessed | Format::Ast | Format::AstJson | Format::Reflection)) =
            format
        {
            return Err(RequestError(format!(
                "`{}` is no program that could be run or compiled",
                format.name()
            )));
        }
        let source = crate::link_of(&generate::generate(0, &self.programs_of(0).options())).program;
        shaderlens_driver::compile(&Program { options, ..source }.to_request()?).map(drop)
    }

    /// The options with the format that they imply.
    pub(crate) fn compile_options(&self) -> Options {
        let format = match self.opponent {
            Opponent::Passes if self.options.glsl_version.is_none() => Some(Format::Spirv),
            _ if self.options == Options::default() => None,
            Opponent::Compiler if self.options.glsl_version.is_none() => Some(Format::Spirv),
            _ => Some(Format::Glsl),
        };
        let to = self.options.to.clone().or(format.map(|format| format.name().into()));
        Options { to, ..self.options.clone() }
    }

    /// Whether programs that need more than ES 3.00 would only be skipped.
    fn keeps_to_webgl(&self) -> bool {
        self.opponent == Opponent::Gpu || self.options.to.as_deref() == Some(Format::Tgsi.name())
    }

    /// The programs with the kind and the language that `seed` gets.
    pub fn programs_of(&self, seed: u64) -> Programs {
        use Language::{Desktop450, Es100, Es300, Es310, Vulkan};
        // The generator starts from the seed itself, and its first choices should not follow from these.
        let mut random = Random::new(!seed);
        let languages: &[_] = match self.opponent {
            _ if self.keeps_to_webgl() && self.programs.kind != Some(Kind::Compute) => {
                &[Es300, Es300, Es300, Es100]
            }
            Opponent::Compiler if self.compile_options().to.is_none() => &[Vulkan],
            _ => &[Es100, Es300, Es300, Es310, Es310, Desktop450, Vulkan, Vulkan],
        };
        let language = self.programs.language.unwrap_or(random.pick(languages));
        let may_compute = !self.keeps_to_webgl() && language >= Es310;
        let kinds = [Kind::Fragment, Kind::Fragment, Kind::Pair, Kind::Compute];
        let kind = self.programs.kind.unwrap_or(random.pick(&kinds[..3 + usize::from(may_compute)]));
        Programs { kind: Some(kind), language: Some(language), ..self.programs }
    }
}
