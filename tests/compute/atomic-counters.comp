#version 450
// An increment gives the value before it, and a decrement the value after it.
// expect Seen.seen = 0 1 1 1
// expect Seen.others = 0 1 0
layout(local_size_x = 1) in;
layout(binding = 0, offset = 0) uniform atomic_uint hits;
layout(binding = 0, offset = 4) uniform atomic_uint bins[2];
layout(std430, binding = 1) buffer Seen { uvec4 seen; uvec3 others; };

void main() {
    seen.x = atomicCounterIncrement(hits);
    seen.y = atomicCounterIncrement(hits);
    seen.z = atomicCounterDecrement(hits);
    seen.w = atomicCounter(hits);
    others.x = atomicCounterIncrement(bins[1]);
    others.y = atomicCounter(bins[1]);
    others.z = atomicCounter(bins[0]);
}
