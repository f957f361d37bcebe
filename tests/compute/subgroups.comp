#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// Four invocations, which fit in one subgroup on any processor.
// expect Results.scans[3] = 6 3 -2 4
// expect Results.scans[1] = 6 0 -2 2
// expect Results.moved[1] = 20 30 0 10
// expect Results.votes = 1 0 1 0
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Results { ivec4 scans[4]; uvec4 moved[4]; bvec4 votes; };

void main() {
    uint lane = gl_SubgroupInvocationID;
    int value = int(lane);
    scans[lane] = ivec4(subgroupAdd(value), subgroupExclusiveAdd(value), subgroupMin(value - 2),
        subgroupInclusiveAdd(1.0));
    moved[lane] = uvec4(subgroupBroadcast(lane * 10u, 2u), subgroupShuffle(lane * 10u, 4u - lane),
        subgroupShuffleXor(lane, 1u), subgroupBallot(lane % 2u == 1u).x);
    bvec4 said = bvec4(subgroupAny(lane == 2u), subgroupAll(lane == 2u), subgroupAllEqual(lane / 4u),
        subgroupAllEqual(lane));
    if (subgroupElect()) votes = said;
}
