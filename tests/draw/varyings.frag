#version 320 es
// Inputs are matched by name, whatever their order.
precision highp float;
struct Surface { vec2 at; float weight; };
flat in highp int vertex;
in vec2 place[2];
in Surface surface;
in Shading { flat highp ivec2 ids; mat2x3 frame; };
out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

void main() {
    int failed = 0;
    CHECK(ids == ivec2(-3, 0) && vertex == 4);
    NEAR(frame[1], vec3(4, 5, 6));
    NEAR(vec3(surface.at, surface.weight), vec3(7, 8, 10));
    NEAR(place[0], gl_FragCoord.xy / 2.0 - 1.0);
    NEAR(place[1], gl_FragCoord.xy / 8.0);
    NEAR(interpolateAtOffset(place[0], vec2(0.25, 0)).x, place[0].x + 0.125);
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
