#version 450
// Each work group counts in shared memory, then
// adds its counts to the buffer.

const uint BINS = 16 * 16;

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1, std430) buffer Histogram {
    uint totals[BINS];
};

shared uint counts[BINS];

void main() {
    uint lane = gl_LocalInvocationIndex;
    counts[lane] = 0;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(picture)))) {
        float grey = dot(imageLoad(picture, pixel).rgb, vec3(1.0 / 3.0));
        atomicAdd(counts[min(uint(grey * BINS), BINS - 1)], 1u);
    }
    barrier();

    atomicAdd(totals[lane], counts[lane]);
}
