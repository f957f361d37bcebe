#version 300 es
// Each texel is (x, y, layer, level), and each depth is (x + 0.5) / width.
precision highp float;
uniform highp sampler2D map;
uniform highp sampler3D volume;
uniform highp sampler2DArray layers;
uniform highp samplerCube cube;
uniform highp isampler2D signedMap;
uniform highp usampler2DArray unsignedLayers;
uniform highp sampler2DShadow shadow;
uniform highp sampler2DArrayShadow shadowLayers;
uniform highp samplerCubeShadow shadowCube;
out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

void main() {
    int failed = 0;
    vec2 at = vec2(2.5, 5.5) / 8.0, centre = vec2(0.375), across = vec2(0.25, 0), up = vec2(0, 0.25);
    NEAR(texture(map, at + 0.5 / 8.0), vec4(2.5, 5.5, 0, 0));
    NEAR(texture(map, gl_FragCoord.xy / 4.0).w, 1.0);
    NEAR(texture(map, gl_FragCoord.xy / 4.0, 1.0).w, 2.0);
    NEAR(textureOffset(map, at, ivec2(1, -2)), vec4(3, 3, 0, 0));
    NEAR(textureOffset(map, gl_FragCoord.xy / 8.0, ivec2(1), 1.0).w, 1.0);
    NEAR(textureProj(map, vec4(at, 9, 1) * 2.0), vec4(2, 5, 0, 0));
    NEAR(textureProjOffset(map, vec3(at, 1) * 2.0, ivec2(-1, 1)), vec4(1, 6, 0, 0));
    NEAR(textureLodOffset(map, centre, 1.0, ivec2(1, 2)), vec4(2, 3, 0, 1));
    NEAR(textureProjLod(map, vec3(centre, 1) * 2.0, 1.0), vec4(1, 1, 0, 1));
    NEAR(textureGradOffset(map, centre, across, up, ivec2(2, 0)), vec4(3, 1, 0, 1));
    NEAR(textureProjGrad(map, vec4(centre, 9, 1) * 2.0, across, up), vec4(1, 1, 0, 1));
    NEAR(texelFetch(map, ivec2(3, 1), 1), vec4(3, 1, 0, 1));
    NEAR(texelFetchOffset(map, ivec2(3, 1), 0, ivec2(2, 1)), vec4(5, 2, 0, 0));
    NEAR(texture(volume, vec3(at, 6.5 / 8.0)), vec4(2, 5, 6, 0));
    NEAR(textureProj(volume, vec4(at, 6.5 / 8.0, 1) * 2.0), vec4(2, 5, 6, 0));
    NEAR(texture(layers, vec3(at, 2)), vec4(2, 5, 2, 0));
    NEAR(textureLod(cube, vec3(-1, 0, 0), 1.0), vec4(1.5, 1.5, 1, 1));
    CHECK(texture(signedMap, at) == ivec4(2, 5, 0, 0));
    CHECK(texelFetch(unsignedLayers, ivec3(1, 0, 2), 2) == uvec4(1, 0, 2, 2));
    CHECK(textureSize(map, 1) == ivec2(4) && textureSize(volume, 2) == ivec3(2));
    CHECK(textureSize(layers, 1) == ivec3(4, 4, 3) && textureSize(shadowCube, 0) == ivec2(8));

    // The depth at `at` is 0.3125.
    NEAR(vec2(texture(shadow, vec3(at, 0.3)), texture(shadow, vec3(at, 0.35))), vec2(1, 0));
    NEAR(vec2(textureProj(shadow, vec4(at, 0.3, 1) * 2.0), textureProj(shadow, vec4(at, 0.35, 1) * 0.5)), vec2(1, 0));
    NEAR(textureOffset(shadow, vec3(at, 0.35), ivec2(1, 0)), 1.0);
    NEAR(vec2(textureLod(shadow, vec3(centre, 0.35), 1.0), textureGrad(shadow, vec3(centre, 0.4), across, up)), vec2(1, 0));
    NEAR(vec2(texture(shadowLayers, vec4(at, 2, 0.3)), texture(shadowLayers, vec4(at, 0, 0.35))), vec2(1, 0));
    NEAR(vec2(texture(shadowCube, vec4(0, 0, 1, 0.4)), texture(shadowCube, vec4(0, 0, 1, 0.6))), vec2(1, 0));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
