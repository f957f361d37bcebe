#version 300 es
// set vertexOnly = 9
// set turn = 1 2 3 4 5 6
// set eye = 1 10 100
// set isNight = 1
// set rows = 1 2 3 4 5 6
// set switches = 0 1 1
// set counts = 4294967295 3
// set lights[1].color = 0.25 0.5 0.75
// set lights[1].isOn = 1
// set lights[1].falloff[1] = 7
// set index = 1
// set spots[1].falloff[0] = 8
// set tints[2] = 5 6
precision highp float;
precision highp int;
struct Light { vec3 color; bool isOn; float falloff[2]; };
uniform bvec3 switches;
uniform Light lights[2];
uniform uvec2 counts;
uniform int index;
uniform mat3x2 turn;
layout(std140) uniform Shading { Light spots[2]; vec2 tints[3]; };
layout(std140) uniform Frame { vec3 eye; bool isNight; layout(row_major) mat2x3 rows; } frame;
flat in float echo;
in vec2 turned;
out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

float reach(Light light) { return light.isOn ? light.falloff[1] : -1.0; }

void main() {
    int failed = 0;
    NEAR(turned, vec2(531, 642));
    CHECK(echo == 9.0 && turn[2] == vec2(5, 6));
    CHECK(frame.isNight && frame.rows[index] == vec3(4, 5, 6) && frame.rows[0][2] == 3.0);
    NEAR(frame.eye * frame.rows, vec2(321, 654));
    CHECK(switches == bvec3(false, true, true) && switches[index] && !all(switches));
    CHECK(counts == uvec2(-1, 3));
    CHECK(lights[index].color.zyx == vec3(0.75, 0.5, 0.25));
    CHECK(reach(lights[index]) == 7.0 && reach(lights[0]) == -1.0);
    CHECK(lights[0] == spots[0] && lights != spots);
    CHECK(spots[index].falloff[0] == 8.0 && tints[index + 1] == vec2(5, 6));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
