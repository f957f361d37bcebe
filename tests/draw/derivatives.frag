#version 450
// y counts from the first row in memory.
layout(location = 0) out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

vec2 slope(float value) { return vec2(dFdx(value), dFdy(value)); }

void main() {
    int failed = 0;
    vec2 at = gl_FragCoord.xy;
    float plane = 3.0 * at.x - 5.0 * at.y;
    NEAR(slope(plane), vec2(3, -5));
    NEAR(fwidth(vec2(plane, at.y)), vec2(8, 1));
    NEAR(vec2(dFdxCoarse(plane), dFdyCoarse(plane)), vec2(3, -5));
    NEAR(vec2(dFdxFine(at.x * at.y), dFdyFine(at.x * at.y)), at.yx);
    NEAR(vec2(fwidthFine(plane), fwidthCoarse(plane)), vec2(8));
    CHECK(dFdx(2.0) == 0.0 && gl_FragCoord.zw == vec2(0.5, 1) && gl_FrontFacing);
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
