// Each texel is (x, y, layer, level).
precision highp float;
uniform sampler2D map;
uniform samplerCube cube;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)
#define color gl_FragColor

void main() {
    int failed = 0;
    vec2 at = vec2(2.5, 5.5) / 8.0;
    NEAR(texture2D(map, at), vec4(2, 5, 0, 0));
    NEAR(texture2DProj(map, vec3(at, 1) * 2.0), vec4(2, 5, 0, 0));
    NEAR(texture2DProj(map, vec4(at, 9, 1) * 4.0), vec4(2, 5, 0, 0));
    NEAR(texture2D(map, gl_FragCoord.xy / 8.0, 2.0).w, 2.0);
    NEAR(textureCube(cube, vec3(0, -1, 0)), vec4(3.5, 3.5, 3, 0));
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
