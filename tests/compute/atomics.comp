#version 450
// Signed and unsigned minimum and maximum differ once the top bit is set.
// set mask = 4294967295
// set unsignedLeast = 4294967295
// set slot = 5
// expect Totals.sum = 28
// expect Totals.least = -4
// expect Totals.most = 3
// expect Totals.unsignedLeast = 0
// expect Totals.unsignedMost = 4294967295
// expect Totals.mask = 4294967040
// expect Totals.bits = 255 0 15 0
// expect Totals.slot = 11
// expect Totals.seen = 5 5 9 8
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Totals {
    int sum, least, most, slot;
    uint unsignedLeast, unsignedMost, mask;
    uvec4 bits;
    ivec4 seen;
};
shared int arrivals;

void main() {
    int index = int(gl_LocalInvocationIndex);
    if (index == 0) arrivals = 0;
    barrier();
    atomicAdd(sum, index);
    atomicMin(least, index - 4);
    atomicMax(most, index - 4);
    atomicMin(unsignedLeast, uint(index - 4));
    atomicMax(unsignedMost, uint(index - 4));
    atomicAnd(mask, ~(1u << index));
    atomicOr(bits.x, 1u << index);
    atomicXor(bits[index / 4 + 1], index < 4 ? 1u : 1u << (index - 4));
    atomicAdd(arrivals, 1);
    barrier();
    if (index == 0) {
        seen.x = atomicCompSwap(slot, 4, 7);
        seen.y = atomicCompSwap(slot, 5, 9);
        seen.z = atomicExchange(slot, 11);
        seen.w = arrivals;
    }
}
