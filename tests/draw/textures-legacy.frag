#version 120
// Each texel is (x, y, layer, level), and each depth is (x + 0.5) / width.
uniform sampler3D volume;
uniform sampler2DShadow shadow;
varying vec4 plain, chosen;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)
#define color gl_FragData[0]

void main() {
    int failed = 0;
    vec2 at = vec2(2.5, 5.5) / 8;
    NEAR(plain, vec4(2, 5, 0, 0));
    NEAR(chosen, vec4(1, 1, 0, 1));
    NEAR(gl_TexCoord[1], vec4(1, 2, 3, 4));
    NEAR(gl_Color, vec4(0.25, 0.5, 0.75, 1));
    NEAR(texture3D(volume, vec3(at, 6.5 / 8)), vec4(2, 5, 6, 0));
    NEAR(shadow2D(shadow, vec3(at, 0.3)), vec4(1));
    NEAR(shadow2DProj(shadow, vec4(at, 0.35, 1) * 0.5), vec4(0, 0, 0, 1));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
