#version 450
// Each result needs more than a float's 24 bits.
// set big = 4503599627370496
// set tenth = 0.1
// set single = 0.1
// set turn = 1 2 3 4
// expect Results.sums = 4503599627370497 0.30000000000000004 0.10000000149011612 4294967295
// expect Results.product = 4503599627370499 9007199254740996
// expect Results.inverted = -2 1 1.5 -0.5
// expect Results.functions = 67108864 4503599627370495 0.5 2
// expect Results.words = 0 1127219200
// expect Results.parts = 0.5 53
// expect Results.narrowed = 16777216
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Inputs { float single; double big, tenth; dmat2 turn; };
layout(std430, binding = 1) buffer Results {
    float narrowed;
    dvec4 sums, functions;
    dvec2 product, parts;
    dmat2 inverted;
    uvec2 words;
};

void main() {
    sums = dvec4(big + 1, tenth + 0.2lf, single, 0xffffffffu + 0.0lf * tenth);
    product = turn * dvec2(big, 1);
    inverted = inverse(turn);
    functions = dvec4(sqrt(big), floor(big - 0.5), fract(big - 0.5), mod(tenth * 0.0 + 16777219.0lf, 16777217.0lf));
    words = unpackDouble2x32(big);
    int exponent;
    parts.x = frexp(big, exponent);
    parts.y = exponent;
    narrowed = float(16777217.0lf + 0.0 * tenth);
}
