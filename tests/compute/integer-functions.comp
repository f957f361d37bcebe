#version 450
// Where the signed and the unsigned instruction differ.
// set i = -8 7 -1 0
// set u = 4294967288 7 2147483648 0
// set real = -1 0.5 1 0.25
// expect Results.shifts = -2 1073741822 -32 1
// expect Results.quotients = -4 2147483644 3 1
// expect Results.highest = 2 2 -1 -1
// expect Results.unsignedHighest = 31 2 31 -1
// expect Results.lowest = 3 0 0 -1
// expect Results.counts = 29 3 32 0
// expect Results.fields = -2 14 -121 -536870912
// expect Results.bounds = -8 7 -1 7
// expect Results.compared = 1 0 1 0
// expect Results.packs = 1090486400 939572224 553599105 2147450880
// expect Results.reals = -8 4294967296 -1 3
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Inputs { ivec4 i; uvec4 u; vec4 real; };
layout(std430, binding = 1) buffer Results {
    ivec4 shifts, quotients, highest, unsignedHighest, lowest, counts, fields, bounds;
    bvec4 compared;
    uvec4 packs;
    vec4 reals;
};

void main() {
    shifts = ivec4(i.x >> 2u, u.x >> 2, i.x << 2, u.z >> (i.y + 24));
    quotients = ivec4(i.x / 2, u.x / 2, u.x % 5u, i.y % 3);
    highest = findMSB(i);
    unsignedHighest = findMSB(u);
    lowest = findLSB(i);
    counts = bitCount(i);
    fields = ivec4(bitfieldExtract(i.x, 2, 4), bitfieldExtract(u.x, 2, 4), bitfieldInsert(i.z, i.w, 3, 4),
        bitfieldReverse(i.y));
    bounds = ivec4(min(i.x, i.y), min(u.x, u.y), clamp(i.x, i.z, i.y), clamp(u.x, u.w, u.y));
    compared = bvec4(i.x < i.y, u.x < u.y, lessThan(i.xz, i.yy).y, i.x < u.y);
    packs = uvec4(packUnorm4x8(vec4(real.y + 0.002, 0.502, real.z, 0.251)), packHalf2x16(real.xy),
        packSnorm4x8(vec4(real.x, 0.504, -0.008, 0.252)), packSnorm2x16(vec2(0, real.z)) + 32768u);
    reals = vec4(i.x, u.x, int(real.x * 1.75), uint(real.z * 3.75));
}
