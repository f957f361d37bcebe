#version 450
// Samplers in arrays and as parameters, and the lookups that naga would change.
// set one = 1
layout(location = 0) out vec4 color;
uniform int one;
uniform sampler2D maps[3];
uniform sampler2DArray layers;
uniform isampler2D numbers;
uniform sampler2DShadow shadow;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

vec4 inner(sampler2D map, vec2 at) { return textureLod(map, at, 0.0); }
vec4 outer(sampler2D all[3], int which, vec2 at) { return inner(all[which], at); }
float lit(sampler2DShadow map, float depth) { return texture(map, vec3(0.5, 0.5, depth)); }

void main() {
    int failed = 0;
    vec2 at = vec2(2.5, 5.5) / 8.0, corner = vec2(3, 6) / 8.0;
    NEAR(inner(maps[2], at), vec4(2, 5, 0, 0));
    NEAR(outer(maps, one, at) + inner(maps[one + 1], at), vec4(4, 10, 0, 0));
    CHECK(textureSize(maps[one], one) == ivec2(4) && textureSize(layers, 1) == ivec3(4, 4, 3));
    NEAR(textureLod(layers, vec3(at, 1.7), 0.0), vec4(2, 5, 2, 0));
    NEAR(texelFetchOffset(layers, ivec3(1, 1, 2), 0, ivec2(2, 3)), vec4(3, 4, 2, 0));
    NEAR(textureGatherOffset(maps[0], corner, ivec2(one, 0)), vec4(3, 4, 4, 3));
    const ivec2 offsets[4] = ivec2[4](ivec2(0), ivec2(1, 0), ivec2(-2, 0), ivec2(3, 1));
    NEAR(textureGatherOffsets(maps[0], corner, offsets), vec4(2, 3, 0, 5));
    CHECK(textureLod(numbers, at + vec2(1.05, -0.05), 0.0) == ivec4(2, 5, 0, 0));
    CHECK(lit(shadow, 0.1) == 1.0 && lit(shadow, 0.9) == 0.0);
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
