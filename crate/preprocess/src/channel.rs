//! Guesses which kind of texture a Shadertoy channel holds. The site keeps that outside the code, so all that
//! tells is how the channel is used: the parameter that it is passed to, or the width of its coordinates.

use shaderlens_base::{Id, Interner, Symbol};

use crate::preprocessor::Preprocessor;
use crate::{Punct, Token, TokenKind};

/// How many tokens of an argument list are looked at. It bounds both time and recursion.
const REACH: usize = 200;

const FLAT: &str = "sampler2D";
const CUBE: &str = "samplerCube";
const VOLUME: &str = "sampler3D";

impl Preprocessor<'_, '_> {
    /// The type to declare the channel called `word` with.
    pub fn channel_type(&self, word: &str) -> &'static str {
        let Some(channel) = self.names.get(word) else { return FLAT };
        let mut reader =
            Reader { tokens: &self.tokens, names: &self.names, declared_at: vec![None; self.names.len()] };
        let mut calls = Vec::new();
        let mut declared_type = None;
        for (at, token) in self.tokens.iter().enumerate().skip(1) {
            let previous = self.tokens[at - 1];
            match token.kind {
                TokenKind::Punct(Punct::LeftParen) => calls.push((previous.name(), 0)),
                TokenKind::Punct(Punct::RightParen) => drop(calls.pop()),
                TokenKind::Punct(Punct::Comma) if let Some((_, argument)) = calls.last_mut() => {
                    *argument += 1
                }
                TokenKind::Punct(Punct::Semicolon | Punct::LeftBrace) => declared_type = None,
                TokenKind::Name(name) if name == channel => {
                    if let Some(&(Some(function), argument)) = calls.last()
                        && let Some(ty) = reader.type_for_call(function, argument, at)
                    {
                        return ty;
                    }
                }
                TokenKind::Name(name)
                    if let Some(ty) = previous.name().filter(|&ty| &self.names[ty] != "return") =>
                {
                    reader.declared_at[name.index()] = Some((ty, at));
                    declared_type = Some((ty, calls.len()));
                }
                TokenKind::Name(name) if previous.is(Punct::Comma) => {
                    if let Some((ty, _)) = declared_type.filter(|&(_, depth)| depth == calls.len()) {
                        reader.declared_at[name.index()] = Some((ty, at));
                    }
                }
                _ => {}
            }
        }
        FLAT
    }
}

struct Reader<'r> {
    tokens: &'r [Token],
    names: &'r Interner,
    /// By name: the type and the token of its latest declaration.
    declared_at: Vec<Option<(Symbol, usize)>>,
}

impl Reader<'_> {
    /// What it tells that the channel, the token at `at`, is this argument of `function`.
    fn type_for_call(&self, function: Symbol, argument: usize, at: usize) -> Option<&'static str> {
        if let Some((_, declaration)) = self.declared_at[function.index()] {
            let parameter =
                self.nearby(declaration + 2).split(|token| token.is(Punct::Comma)).nth(argument)?;
            let mut words = parameter.iter().filter_map(|token| token.name());
            return words
                .find_map(|word| [FLAT, CUBE, VOLUME].into_iter().find(|&ty| ty == &self.names[word]));
        }
        let function = &self.names[function];
        if !function.starts_with("tex") || function == "textureSize" || function.contains("Proj") {
            return None;
        }
        let mut rest = self.nearby(at + 2);
        let coordinates = self.expression(&mut rest);
        Some(match coordinates.width {
            // Only its direction matters to a cube map, so no one scales or shifts that coordinate.
            3 if coordinates.is_scaled || function.starts_with("texel") => VOLUME,
            3 => CUBE,
            _ => FLAT,
        })
    }

    fn nearby(&self, start: usize) -> &[Token] {
        let rest = self.tokens.get(start..).unwrap_or(&[]);
        &rest[..rest.len().min(REACH)]
    }

    /// Reads up to the next `,` or closing bracket. An expression is as wide as its widest operand.
    fn expression(&self, rest: &mut &[Token]) -> Coordinates {
        let mut result = Coordinates { width: 0, is_scaled: false };
        let mut operand = 0;
        while let Some(&token) = rest.first() {
            if token.is(Punct::Comma) || token.is(Punct::RightParen) || token.is(Punct::RightBracket) {
                break;
            }
            rest.split_off_first();
            match token.kind {
                TokenKind::Name(name) => operand = self.operand(name, rest),
                TokenKind::Punct(Punct::LeftParen) => operand = self.bracketed(rest),
                TokenKind::Punct(Punct::LeftBracket) => drop(self.bracketed(rest)),
                TokenKind::Punct(Punct::Dot) => {
                    operand = rest
                        .split_off_first()
                        .and_then(|member| member.name())
                        .map_or(0, |name| self.member(name));
                }
                TokenKind::Punct(Punct::Question) => (result.width, operand) = (0, 0),
                TokenKind::Number(_) => result.is_scaled = true,
                _ => result.width = result.width.max(std::mem::take(&mut operand)),
            }
        }
        result.width = result.width.max(operand);
        result
    }

    /// The widest expression up to the closing bracket, which is read too.
    fn bracketed(&self, rest: &mut &[Token]) -> usize {
        let mut width = self.expression(rest).width;
        while rest.split_off_first().is_some_and(|token| token.is(Punct::Comma)) {
            width = width.max(self.expression(rest).width);
        }
        width
    }

    fn operand(&self, name: Symbol, rest: &mut &[Token]) -> usize {
        let declared = self.declared_width(name);
        if !rest.first().is_some_and(|token| token.is(Punct::LeftParen)) {
            return declared.unwrap_or(0);
        }
        rest.split_off_first();
        let arguments = self.bracketed(rest);
        declared.unwrap_or(match &self.names[name] {
            "dot" | "length" | "distance" | "float" | "int" => 1,
            function if function.contains("vec") => vector_width(function),
            _ => arguments,
        })
    }

    fn member(&self, name: Symbol) -> usize {
        let letters = &self.names[name];
        let is_swizzle =
            ["xyzw", "rgba", "stpq"].iter().any(|set| letters.chars().all(|letter| set.contains(letter)));
        if is_swizzle { letters.len() } else { self.declared_width(name).unwrap_or(0) }
    }

    fn declared_width(&self, name: Symbol) -> Option<usize> {
        self.declared_at[name.index()].map(|(ty, _)| vector_width(&self.names[ty]))
    }
}

struct Coordinates {
    width: usize,
    /// Whether a number stands outside all brackets.
    is_scaled: bool,
}

fn vector_width(ty: &str) -> usize {
    ty.split_once("vec").and_then(|(_, width)| width.parse().ok()).unwrap_or(1)
}
