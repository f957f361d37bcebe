#version 300 es
// The 8x8 inverse DCT of a video decoder is two
// matrix products. This is one of them, with its
// result transposed, so drawing it twice turns
// blocks of coefficients into blocks of pixels.
precision highp float;
precision highp int;

// Four numbers to a texel: a block is 2 x 8 texels.
uniform highp sampler2D blocks;
out vec4 result;

// What four frequencies add to one position.
vec4 basis(vec4 frequencies, float position) {
    const float STEP = 3.14159265 / 8.0;
    return 0.5 * cos(frequencies * (STEP * position));
}

// A sum of eight products is two of four.
float transform(ivec2 row, vec4 low, vec4 high) {
    vec4 left = texelFetch(blocks, row, 0);
    vec4 right = texelFetch(blocks, row + ivec2(1, 0), 0);
    return dot(left, low) + dot(right, high);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 inside = texel & ivec2(1, 7);
    float position = float(inside.y) + 0.5;
    vec4 low = basis(vec4(0, 1, 2, 3), position);
    vec4 high = basis(vec4(4, 5, 6, 7), position);
    low.x = sqrt(0.125);

    // Our four columns are made from four rows.
    ivec2 row = texel - inside;
    row.y += 4 * inside.x;
    result = vec4(
        transform(row, low, high),
        transform(row + ivec2(0, 1), low, high),
        transform(row + ivec2(0, 2), low, high),
        transform(row + ivec2(0, 3), low, high));
}
