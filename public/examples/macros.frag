#version 300 es
// What a macro expands to still knows where it
// came from. TAPS is defined under Options: change
// it, or remove it.
precision mediump float;

#ifndef TAPS
#define TAPS 3
#endif

#define TAP(offset, weight) \
    (texture(image, uv + texel * float(offset)) * (weight))

uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;

void main() {
#if TAPS >= 5
    color = TAP(-2, 1.0) + TAP(-1, 4.0) + TAP(0, 6.0)
          + TAP(1, 4.0) + TAP(2, 1.0);
#else
    color = TAP(-1, 4.0) + TAP(0, 8.0) + TAP(1, 4.0);
#endif
    color /= 16.0;
}
