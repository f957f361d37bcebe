#version 310 es
// Every `out` operand of a built-in is a swizzle, often of the same vector, and some are in a block.
// set large = 4294967295 2147483648
// set small = 2 6
// set negative = -2147483648 -3
// set real = -10.25 0.375
// expect Results.unsignedProduct = 0 3 4294967294 1
// expect Results.signedProduct = -18 0 -1 -1
// expect Results.carries = 1 2147483654 0 1
// expect Results.borrows = 1 3 1 2147483654
// expect Results.exponents = -1 9 4
// expect Results.fractions = -0.640625 0.75
// expect Results.wholes = 0 -10 0.375 -0.25
// expect Results.indexed[1] = 4294967294 0 1
// expect Results.steps = 3
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Inputs { uvec2 large, small; ivec2 negative; vec2 real; };
layout(std430, binding = 1) buffer Results {
    uvec4 unsignedProduct, carries, borrows;
    ivec4 signedProduct;
    ivec3 exponents;
    vec2 fractions;
    vec4 wholes;
    uvec3 indexed[2];
    int steps;
};

void main() {
    uvec4 product;
    umulExtended(large, small, product.wy, product.zx);
    unsignedProduct = product;
    imulExtended(negative, ivec2(small), signedProduct.wz, signedProduct.yx);

    uvec4 carried;
    carried.xy = uaddCarry(large, small, carried.wz);
    carries = carried;
    borrows.yw = usubBorrow(small, large, borrows.zx);

    ivec3 powers = ivec3(9);
    fractions = frexp(real, powers.zx);
    exponents = powers;
    wholes.wz = modf(real, wholes.yx);

    // Each index is evaluated once, and before anything is written.
    int step = 1;
    umulExtended(large.x, small.x, indexed[step++].zy.x, indexed[step++ - 1].yx[1]);
    steps = step;
}
