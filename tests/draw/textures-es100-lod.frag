#extension GL_EXT_shader_texture_lod : require
// spirv only: Mesa lacks this extension.
// Each texel is (x, y, layer, level).
precision highp float;
uniform sampler2D map;
uniform samplerCube cube;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)
#define color gl_FragColor

void main() {
    int failed = 0;
    NEAR(texture2DLodEXT(map, vec2(0.375), 1.0), vec4(1, 1, 0, 1));
    NEAR(texture2DProjLodEXT(map, vec4(0.75, 0.75, 9, 2), 1.0), vec4(1, 1, 0, 1));
    NEAR(texture2DGradEXT(map, vec2(0.375), vec2(0.25, 0), vec2(0, 0.25)), vec4(1, 1, 0, 1));
    NEAR(textureCubeLodEXT(cube, vec3(0, 0, 1), 2.0), vec4(0.5, 0.5, 4, 2));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
