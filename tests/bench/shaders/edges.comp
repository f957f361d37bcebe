#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

float brightness(ivec2 at) {
    return dot(imageLoad(source, at).rgb, vec3(0.299, 0.587, 0.114));
}

void main() {
    ivec2 centre = ivec2(gl_GlobalInvocationID.xy);
    float sum = 9.0 * brightness(centre);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum -= brightness(centre + ivec2(x, y));
        }
    }
    imageStore(target, centre, vec4(vec3(clamp(sum, 0.0, 1.0)), 1.0));
}
