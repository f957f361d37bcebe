//! The versions of Vulkan that a module can be made for.

use shaderlens_base::named_enum;
use shaderlens_ir::Version;

named_enum! {
    /// A version of Vulkan.
    pub enum Target {
        Vulkan10 = "vulkan1.0",
        Vulkan11 = "vulkan1.1",
        Vulkan12 = "vulkan1.2",
        Vulkan13 = "vulkan1.3",
    }
}

impl Target {
    /// The newest SPIR-V that this version of Vulkan takes.
    pub fn spirv_version(self) -> Version {
        Version([0, 3, 5, 6][self as usize])
    }

    /// The oldest version of Vulkan that takes `version`.
    pub fn of(version: Version) -> Self {
        Self::ALL.iter().copied().find(|target| target.spirv_version() >= version).unwrap_or(Self::Vulkan13)
    }
}
