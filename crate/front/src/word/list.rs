//! Lists the words that a language has, for an editor to offer. The parser only ever classifies one.

use shaderlens_base::Language;
use shaderlens_types::{Dim, Flags, Image, ImageKind, Precision, Scalar, Type};

use super::{StorageWord, Word, classify};

/// The keywords that no table of qualifiers has.
const KEYWORDS: &str = "break case continue default demote discard do else false for if layout precision return \
    struct subroutine switch terminateInvocation true while";

/// The words of one language, without those that it only reserves.
#[derive(Clone, Debug)]
pub struct Words {
    /// The keywords that are not types.
    pub keywords: Vec<&'static str>,
    /// The built-in types, each in its usual spelling.
    pub types: Vec<String>,
}

/// The keywords and built-in types of `language`.
pub fn words(language: &Language) -> Words {
    let keywords = KEYWORDS
        .split(' ')
        .chain(StorageWord::ALL.iter().map(|word| word.name()))
        .chain(Flags::all().keywords())
        .chain(Precision::ALL.iter().map(|precision| precision.name()))
        .filter(|word| matches!(classify(word, language), Word::Keyword(_) | Word::Qualifier(_)));
    let is_type = |name: &String| matches!(classify(name, language), Word::Type(_));
    let mut types: Vec<_> = candidate_types().iter().map(Type::to_string).filter(is_type).collect();
    types.sort_unstable();
    types.dedup();
    Words { keywords: keywords.collect(), types }
}

/// Every built-in type, and many that exist nowhere.
fn candidate_types() -> Vec<Type> {
    let mut types = vec![Type::Void, Type::AtomicCounter, Type::AccelerationStructure, Type::RayQuery];
    types.extend([false, true].map(|shadow| Type::Sampler { shadow }));
    for &scalar in Scalar::ALL {
        types.extend((1..=4).map(|size| Type::vector(scalar, size)));
        types.extend((0..9).map(|shape| Type::Matrix(scalar, 2 + shape / 3, 2 + shape % 3)));
    }
    for scalar in [Scalar::Float, Scalar::Int, Scalar::Uint] {
        for (&kind, &dim) in
            ImageKind::ALL.iter().flat_map(|kind| Dim::ALL.iter().map(move |dim| (kind, dim)))
        {
            types.extend((0..8).map(|bits| {
                let [arrayed, multisampled, shadow] = [1, 2, 4].map(|bit| bits & bit != 0);
                Type::Image(Image { kind, scalar, dim, arrayed, multisampled, shadow })
            }));
        }
    }
    types
}
