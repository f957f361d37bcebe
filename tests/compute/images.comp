#version 450
// Each texel starts as (x, y, layer, 0).
// expect Seen.loaded = 3 5 0 0
// expect Seen.stored = 0.5 -1 2 8
// expect Seen.layered = 1 2 2 0
// expect Seen.deep = 7 6 5 0
// expect Seen.face = 1 1 4 0
// expect Seen.atomics = 6 16 -3 9
// expect Seen.total = 28
// expect Seen.sizes = 8 8 3 8
layout(local_size_x = 8) in;
layout(binding = 0, rgba32f) coherent uniform image2D flat_;
layout(binding = 1, rgba32i) readonly uniform iimage2DArray layers;
layout(binding = 2, rgba32ui) readonly uniform uimage3D volume;
layout(binding = 3, rgba32f) readonly uniform imageCube cube;
layout(binding = 4, r32i) coherent uniform iimage2D counts[2];
layout(binding = 6, r32ui) coherent uniform uimage2D totals;
layout(std430, binding = 7) buffer Seen {
    vec4 loaded, stored, face;
    ivec4 layered, atomics, sizes;
    uvec4 deep;
    uint total;
};

void main() {
    imageAtomicAdd(totals, ivec2(0), gl_LocalInvocationIndex);
    if (gl_LocalInvocationIndex == 7u) imageStore(flat_, ivec2(1, 2), vec4(0.5, -1, 2, 8));
    memoryBarrierImage();
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    loaded = imageLoad(flat_, ivec2(3, 5));
    stored = imageLoad(flat_, ivec2(1, 2));
    layered = imageLoad(layers, ivec3(1, 2, 2));
    deep = imageLoad(volume, ivec3(7, 6, 5));
    face = imageLoad(cube, ivec3(1, 1, 4));
    atomics.x = imageAtomicAdd(counts[1], ivec2(6, 0), 10);
    atomics.y = imageAtomicMin(counts[1], ivec2(6, 0), -3);
    atomics.z = imageAtomicCompSwap(counts[1], ivec2(6, 0), -3, 9);
    atomics.w = imageAtomicExchange(counts[1], ivec2(6, 0), 0);
    total = imageLoad(totals, ivec2(0)).x;
    sizes = ivec4(imageSize(layers), imageSize(volume).z);
}
