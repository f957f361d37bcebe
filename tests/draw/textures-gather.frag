#version 450
// Each texel is (x, y, layer, level), and each depth is (x + 0.5) / width.
// set shift = 1 2
uniform sampler2D map;
uniform isampler2DArray layers;
uniform sampler2DShadow shadow;
uniform ivec2 shift;
layout(location = 0) out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

void main() {
    int failed = 0;
    vec2 corner = vec2(3, 5) / 8.0;
    NEAR(textureGather(map, corner), vec4(2, 3, 3, 2));
    NEAR(textureGather(map, corner, 1), vec4(5, 5, 4, 4));
    NEAR(textureGatherOffset(map, corner, ivec2(2, 0)), vec4(4, 5, 5, 4));
    NEAR(textureGatherOffset(map, corner, shift, 1), vec4(7, 7, 6, 6));
    NEAR(textureGatherOffsets(map, corner, ivec2[](ivec2(0), ivec2(1, 0), ivec2(2, 0), ivec2(-1, 0))), vec4(2, 3, 4, 1));
    CHECK(textureGather(layers, vec3(corner, 2), 2) == ivec4(2));
    NEAR(textureGather(shadow, corner, 0.375), vec4(0, 1, 1, 0));
    CHECK(textureQueryLevels(map) == 4);
    NEAR(textureQueryLod(map, gl_FragCoord.xy / 2.0), vec2(2));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
