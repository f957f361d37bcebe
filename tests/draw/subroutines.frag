#version 430
// A subroutine uniform calls the function that has its number.
// spirv only: GL sets subroutine uniforms with a call of their own
// set shades[0] = 2
// set shades[1] = 0
// set painter = 3
subroutine float Shade(float, inout int);
subroutine void Paint(out vec4 target, float green);

layout(index = 1) subroutine(Shade) float negate(float value, inout int calls) { return -value; }
subroutine(Shade) float halve(float value, inout int calls) { calls++; return value / 2.0; }
subroutine(Shade) float lessen(float value, inout int calls) { calls++; return value - 3.0; }
subroutine(Paint) void paint(out vec4 target, float green) { target = vec4(0, green, 0, 1); }
subroutine(Paint) void spoil(out vec4 target, float green) { target = vec4(1, 0, 0, 1); }

subroutine uniform Shade shades[2];
subroutine uniform Paint painter;
out vec4 color;

void main() {
    int calls = 0;
    float value = shades[0](5.0, calls);
    value = shades[calls](value, calls);
    painter(color, float(value == 1.0 && calls == 2));
}
