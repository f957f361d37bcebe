#version 450
// Instructions that are spelt out, and constants that WGSL would refuse.
// set one = 1
// set unit = 1
layout(location = 0) out vec4 color;
uniform int one;
uniform float unit;
layout(constant_id = 0) const int BASE = 3;
const ivec2 DERIVED = ivec2(BASE * 2, BASE << 1);
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.001)

void main() {
    int failed = 0;
    CHECK(2000000011 * one % 10 == 1 && ivec2(16777217, 7) * one % ivec2(2, 4) == ivec2(1, 3));
    mat4 big = mat4(2, 1, 0, 3, 0, 1, 4, 1, 5, 0, 1, 2, 1, 1, 0, 7) * unit;
    NEAR(inverse(big) * (big * vec4(1, 2, 3, 4)), vec4(1, 2, 3, 4));
    NEAR(inverse(mat3(big)) * (mat3(big) * vec3(1, 2, 3)), vec3(1, 2, 3));
    NEAR(inverse(mat2(big)) * (mat2(big) * vec2(1, 2)), vec2(1, 2));
    NEAR(outerProduct(vec3(1, 2, 3) * unit, vec2(4, 5))[1], vec3(5, 10, 15));
    vec2 whole;
    ivec2 exponent;
    CHECK(modf(vec2(-2.25, 3) * unit, whole) == vec2(-0.25, 0) && whole == vec2(-2, 3));
    CHECK(frexp(vec2(-12, 0) * unit, exponent) == vec2(-0.75, 0) && exponent == ivec2(4, 0));
    uint high, low, most = uint(-one);
    CHECK(uaddCarry(most, 2u, high) == 1u && high == 1u && usubBorrow(1u, most, high) == 2u && high == 1u);
    umulExtended(most, most - 1u, high, low);
    CHECK(high == 0xfffffffdu && low == 2u);
    ivec2 top, bottom;
    imulExtended(ivec2(-3, -65536) * one, ivec2(5, -65537), top, bottom);
    CHECK(top == ivec2(-1, 1) && bottom == ivec2(-15, 65536));
    CHECK(findMSB(most) == 31 && findMSB(-one) == -1 && bitCount(most) == 32 && findLSB(most + 1u) == -1);
    CHECK(normalize(-3.0 * unit) == -1.0 && reflect(2.0 * unit, 1.0) == -2.0 && faceforward(1.0, unit, 1.0) == -1.0);
    vec3 strange = vec3(uintBitsToFloat(0x7f800000u), 3.402823466e38, 1);
    CHECK(isinf(strange) == bvec3(true, false, false) && !any(isnan(strange)) && DERIVED == ivec2(6));
    int zero = 0, far = 40, cells[2] = int[2](1, 2);
    float huge = 1e30;
    if (one == 0) color = vec4(one / zero + (one << far) + cells[far], huge * huge, clamp(unit, 1.0, float(zero)), smoothstep(1.0, 1.0, unit));
    else color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
