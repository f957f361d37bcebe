//! What passes share.

pub(crate) mod counted;
pub(crate) mod edit;
pub(crate) mod effects;
pub(crate) mod hoist;
pub(crate) mod items;
pub(crate) mod loops;
pub(crate) mod opaque;
pub(crate) mod stage;
pub(crate) mod unused;
pub(crate) mod zero;
