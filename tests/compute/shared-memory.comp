#version 310 es
// Each group sums its own numbers in a tree.
// groups 2 1 2
// expect Sums.sums[0] = 120
// expect Sums.sums[1] = 376
// expect Sums.sums[2] = 16120
// expect Sums.sums[3] = 16376
// expect Sums.size = 8 2 1
// expect Sums.groups = 2 1 2
layout(local_size_x = 8, local_size_y = 2) in;
layout(std430, binding = 0) buffer Sums { uvec3 size; uvec3 groups; uint sums[]; };
shared uint partial[gl_WorkGroupSize.x * gl_WorkGroupSize.y];

void main() {
    uint index = gl_LocalInvocationIndex;
    partial[index] = gl_WorkGroupID.x * 16u + gl_LocalInvocationID.y * 8u + gl_LocalInvocationID.x
        + gl_GlobalInvocationID.z * 1000u;
    for (uint reach = uint(partial.length()) / 2u; reach > 0u; reach >>= 1) {
        memoryBarrierShared();
        barrier();
        if (index < reach) partial[index] += partial[index + reach];
    }
    if (index == 0u) {
        sums[gl_WorkGroupID.x + 2u * gl_WorkGroupID.z] = partial[0];
        size = gl_WorkGroupSize;
        groups = gl_NumWorkGroups;
    }
}
